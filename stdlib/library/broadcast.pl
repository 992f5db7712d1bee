% Events
% One part of a program announces events, and others listen for them.
:- module(broadcast,
          [ listen/2, listen/3, unlisten/1, unlisten/2, unlisten/3, listening/3, broadcast/1,
            broadcast_request/1
          ]).

:- meta_predicate listen(?, 0), listen(?, ?, 0), unlisten(?, ?, 0).
:- dynamic(listener/3).

%! listen(?Event, :Goal)
%  As listen/3, with the calling module as the listener.
listen(Event, Module:Goal) :-
    listen(Module, Event, Module:Goal).

%! listen(?Listener, ?Event, :Goal)
%  From now on, calls Goal for each event that unifies with Event.
listen(Listener, Event, Goal) :-
    (   listener(E, L, G), f(E, L, G) =@= f(Event, Listener, Goal)
    ->  true
    ;   assertz(listener(Event, Listener, Goal))
    ).

%! unlisten(?Listener)
%  Listener stops listening.
unlisten(Listener) :-
    unlisten(Listener, _).

%! unlisten(?Listener, ?Event)
%  Listener stops listening for Event.
unlisten(Listener, Event) :-
    retractall(listener(Event, Listener, _)).

%! unlisten(?Listener, ?Event, :Goal)
%  Undoes listen/3.
unlisten(Listener, Event, Goal) :-
    retractall(listener(Event, Listener, Goal)).

%! listening(?Listener, ?Event, ?Goal)
%  Listener calls Goal for Event.
listening(Listener, Event, Goal) :-
    listener(Event, Listener, Goal).

%! broadcast(+Event)
%  Calls every goal that listens for Event, and keeps no bindings.
broadcast(Event) :-
    forall(broadcast_request(Event), true).

%! broadcast_request(?Event)
%  Enumerates the answers of the goals that listen for Event.
broadcast_request(Event) :-
    listener(Event, _, Goal),
    call(Goal).
