% Messages
% Errors and warnings go to standard error, or wherever the host sends diagnostics.
:- module(prolog_messages, [print_message/2, print_message_lines/3, message_to_string/2]).

%! print_message(+Kind, +Message)
%  Reports Message, which is an error term, `format(Format, Arguments)`, or a term that
%  `prolog:message//1` puts in words. `user:message_hook/3` may handle it instead.
print_message(Kind, Message) :-
    lines(Message, Lines),
    (   current_predicate(user:message_hook/3),
        user:message_hook(Message, Kind, Lines)
    ->  true
    ;   ( Kind == error ; Kind == warning )
    ->  (   own_lines(Message, _)
        ->  lines_text(Lines, Text)
        ;   Text = Message
        ),
        '$report'(Kind, Text)
    ;   ( Kind == silent ; Kind = debug(_) ; current_prolog_flag(verbose, silent) )
    ->  true
    ;   print_message_lines(user_error, '% ', Lines)
    ).

%! message_to_string(+Message, -String)
%  String is the text that `print_message/2` gives for Message.
message_to_string(Message, String) :-
    lines(Message, Lines),
    lines_text(Lines, String).

lines(Message, Lines) :-
    (   own_lines(Message, Own)
    ->  Lines = Own
    ;   '$message_text'(Message, Text),
        Lines = ['~w'-[Text]]
    ).

own_lines(Message, _) :-
    var(Message),
    !,
    fail.
own_lines(format(Format, Arguments), [Format-Arguments]).
own_lines(Message, Lines) :-
    predicate_property(prolog:message(_, _, _), implementation_module(prolog)),
    prolog:message(Message, Lines, []).
own_lines(error(Formal, _), Lines) :-
    nonvar(Formal),
    predicate_property(prolog:error_message(_, _, _), implementation_module(prolog)),
    prolog:error_message(Formal, Lines, []).

lines_text(Lines, Text) :-
    with_output_to(string(Text), write_lines(Lines, current_output, '')).

%! print_message_lines(+Stream, +Prefix, +Lines)
%  Writes a list of `Format-Arguments`, `Format` and `nl`, with Prefix before each line.
print_message_lines(Stream, Prefix, Lines) :-
    (   Prefix = kind(Kind)
    ->  atom_concat(Kind, ': ', Text)
    ;   Text = Prefix
    ),
    format(Stream, Text, []),
    write_lines(Lines, Stream, Text),
    nl(Stream).

write_lines(Lines, Given, Prefix) :-
    (   Given == current_output
    ->  current_output(Stream)
    ;   Stream = Given
    ),
    forall(member(Line, Lines), write_line(Line, Stream, Prefix)).

write_line(nl, Stream, Prefix) =>
    nl(Stream),
    format(Stream, Prefix, []).
write_line(flush, Stream, _) =>
    flush_output(Stream).
write_line(Format-Arguments, Stream, _) =>
    format(Stream, Format, Arguments).
write_line(ansi(_, Format, Arguments), Stream, _) =>
    format(Stream, Format, Arguments).
write_line(url(Place), Stream, _) =>
    write(Stream, Place).
write_line(Format, Stream, _) =>
    format(Stream, Format, []).
