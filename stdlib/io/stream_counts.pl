% Stream positions
% How far a stream has been read or written.

:- module(stream_counts,
          [ stream_position_data/3, line_count/2, line_position/2, character_count/2,
            byte_count/2, current_stream/3
          ]).

%! stream_position_data(?Field, +Position, -Count)
%  Count is the `char_count`, `line_count`, `line_position` or `byte_count` of a stream position.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Count, _, _), Count).
stream_position_data(line_position, '$stream_position'(_, _, Count, _), Count).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

%! line_count(+Stream, -Line)
%  Stream is at this line, counted from 1.
line_count(Stream, Line) :- count(Stream, line_count, Line).

%! line_position(+Stream, -Column)
%  Stream is at this column, counted from 0.
line_position(Stream, Column) :- count(Stream, line_position, Column).

%! character_count(+Stream, -Count)
%  Count characters have passed through Stream.
character_count(Stream, Count) :- count(Stream, char_count, Count).

%! byte_count(+Stream, -Count)
%  Count bytes have passed through Stream.
byte_count(Stream, Count) :- count(Stream, byte_count, Count).

count(Name, Field, Count) :-
    must_be(nonvar, Name),
    ( atom(Name), stream_property(Stream, alias(Name)) -> true ; Stream = Name ),
    stream_property(Stream, position(Position)),
    stream_position_data(Field, Position, Count).

%! current_stream(?File, ?Mode, ?Stream)
%  Stream is open on File, to `read`, `write` or `append`.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)),
    stream_property(Stream, mode(Mode)).
