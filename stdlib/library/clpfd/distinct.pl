% Variables that take different values.

%! all_different(+Xs)
%  No two of Xs are equal. Each value that is taken leaves the other domains.
all_different(Xs) :-
    declare_all(Xs),
    keep_apart(Xs, Xs, Queue, End),
    settle(Queue, End).

%! all_distinct(+Xs)
%  As all_different/1, but removes every value that is in no solution of this constraint.
all_distinct(Xs) :-
    all_different(Xs),
    install(all_distinct(Xs), holes, Xs, Queue, End),
    settle(Queue, End).

keep_apart([], _) --> [].
keep_apart([X|Rest], Xs) -->
    install(unique(X, Xs), value, [X]),
    keep_apart(Rest, Xs).

% X occurs just once in Xs.
propagate(unique(X, Xs), _) -->
    (   { integer(X) }
    ->  remove_from_others(Xs, X, unseen)
    ;   { include(==(X), Xs, [_]) }
    ).

remove_from_others([], _, _) --> [].
remove_from_others([X|Xs], Value, Seen) -->
    (   { X == Value }
    ->  { Seen == unseen },
        remove_from_others(Xs, Value, seen)
    ;   remove(X, Value),
        remove_from_others(Xs, Value, Seen)
    ).

% The first open variable speaks for all, unless all_distinct/1 does.
residual(unique(X, Xs), all_different(Xs)) :-
    term_variables(Xs, [First, _|_]),
    First == X,
    live_propagators(X, Propagators),
    \+ ( member(p(_, all_distinct(Ys)), Propagators), Ys == Xs ).
residual(all_distinct(Xs), all_distinct(Xs)) :-
    term_variables(Xs, [_, _|_]).

% Régin's filter (AAAI 1994), with sets of values as bit masks, and a transitive closure in
% place of strongly connected components. Match each variable to a value. From a matched value
% follow the domains of the variables that hold it and the values reached. If no free value is
% reached, those variables use up those values, and no other variable can have one.
% Only a variable with fewer values than there are variables can be in such a set.
prune_unmatchable(Xs) -->
    { term_variables(Xs, Open),
      length(Open, Count),
      split_by_size(Open, Count, Tight, Domains, Loose),
      append(Domains, Intervals),
      intervals_domain(Intervals, Values),
      domain_masks(Domains, Values, Masks),
      domain_size(Values, Size),
      functor(Holders, holders, Size),
      match_all(Masks, Holders, 0, Taken),
      pairs_keys_values(Members, Masks, Tight),
      maplist(match_of, Masks, Matches),
      closure(Matches, Matches, Reaches),
      closed_sets(Reaches, Taken, Closed)
    },
    (   { Closed == [] }
    ->  []
    ;   prune_tight(Members, Closed, Values),
        { used_by_others(Closed, 0, 0, Used) },
        remove_mask(Loose, Used, Values)
    ).

split_by_size([], _, [], [], []).
split_by_size([X|Xs], Count, Tight, Domains, Loose) :-
    state(X, State),
    State = fd(Min, Max, Domain, _),
    (   integer(Min), integer(Max), domain_size(Domain, Size), Size < Count
    ->  Tight = [X|Others],
        Domains = [Domain|More],
        split_by_size(Xs, Count, Others, More, Loose)
    ;   Loose = [X|Others],
        split_by_size(Xs, Count, Tight, Domains, Others)
    ).

% Bit N stands for the Nth of Values. Each result is mask(Domain, Match), with no match yet.
domain_masks([], _, []).
domain_masks([Domain|Domains], Values, [mask(Mask, 0)|Masks]) :-
    domain_mask(Domain, Values, 0, 0, Mask),
    domain_masks(Domains, Values, Masks).

domain_mask([], _, _, Mask, Mask).
domain_mask([Low-High|Intervals], Values, Base, Mask0, Mask) :-
    Values = [From-To|Higher],
    (   Low > To
    ->  Next is Base + To - From + 1,
        domain_mask([Low-High|Intervals], Higher, Next, Mask0, Mask)
    ;   Mask1 is Mask0 \/ (((1 << (High - Low + 1)) - 1) << (Base + Low - From)),
        domain_mask(Intervals, Values, Base, Mask1, Mask)
    ).

match_all([], _, Taken, Taken).
match_all([Mask|Masks], Holders, Taken0, Taken) :-
    augment(Mask, Holders, Taken0, 0, _, Found),
    Found =\= 0,
    Taken1 is Taken0 \/ Found,
    match_all(Masks, Holders, Taken1, Taken).

% Gives the variable a value, moving others on if need be. Found is the free value that ends
% up taken, or 0.
augment(Mask, Holders, Taken, Tried0, Tried, Found) :-
    Mask = mask(Domain, _),
    Free is Domain /\ \Taken,
    Untried is Domain /\ \Tried0,
    (   Free =\= 0
    ->  Found is Free /\ -Free,
        Tried = Tried0,
        assign(Mask, Found, Holders)
    ;   Untried =\= 0
    ->  Bit is Untried /\ -Untried,
        Index is msb(Bit) + 1,
        arg(Index, Holders, Holder),
        Tried1 is Tried0 \/ Bit,
        augment(Holder, Holders, Taken, Tried1, Tried2, Moved),
        (   Moved =:= 0
        ->  augment(Mask, Holders, Taken, Tried2, Tried, Found)
        ;   Found = Moved,
            Tried = Tried2,
            assign(Mask, Bit, Holders)
        )
    ;   Found = 0,
        Tried = Tried0
    ).

assign(Mask, Bit, Holders) :-
    setarg(2, Mask, Bit),
    Index is msb(Bit) + 1,
    setarg(Index, Holders, Mask).

match_of(mask(Domain, Match), Match-Domain).

% Warshall's algorithm over pairs Value-Reached.
closure([], Reaches, Reaches).
closure([Value-_|Values], Reaches0, Reaches) :-
    reach_of(Reaches0, Value, Onward),
    extend_reaches(Reaches0, Value, Onward, Reaches1),
    closure(Values, Reaches1, Reaches).

reach_of([Own-Reached|Reaches], Value, Onward) :-
    ( Own =:= Value -> Onward = Reached ; reach_of(Reaches, Value, Onward) ).

extend_reaches([], _, _, []).
extend_reaches([Own-Reached0|Reaches0], Value, Onward, [Own-Reached|Reaches]) :-
    ( Reached0 /\ Value =:= 0 -> Reached = Reached0 ; Reached is Reached0 \/ Onward ),
    extend_reaches(Reaches0, Value, Onward, Reaches).

closed_sets([], _, []).
closed_sets([_-Reached|Reaches], Taken, Closed) :-
    ( Reached /\ \Taken =:= 0 -> Closed = [Reached|More] ; Closed = More ),
    closed_sets(Reaches, Taken, More).

prune_tight([], _, _) --> [].
prune_tight([mask(Domain, Match)-X|Members], Closed, Values) -->
    { used_by_others(Closed, Match, 0, Used), Lost is Used /\ Domain },
    remove_mask([X], Lost, Values),
    prune_tight(Members, Closed, Values).

used_by_others([], _, Used, Used).
used_by_others([Set|Sets], Match, Used0, Used) :-
    ( Set /\ Match =:= 0 -> Used1 is Used0 \/ Set ; Used1 = Used0 ),
    used_by_others(Sets, Match, Used1, Used).

remove_mask(Xs, Mask, Values) -->
    (   { Mask =:= 0 ; Xs == [] }
    ->  []
    ;   { Index is lsb(Mask), nth_value(Values, Index, Value), Rest is Mask /\ (Mask - 1) },
        remove_from_all(Xs, Value),
        remove_mask(Xs, Rest, Values)
    ).

remove_from_all([], _) --> [].
remove_from_all([X|Xs], Value) -->
    remove(X, Value),
    remove_from_all(Xs, Value).

nth_value([Low-High|Intervals], Index, Value) :-
    (   Index =< High - Low
    ->  Value is Low + Index
    ;   Later is Index - (High - Low + 1),
        nth_value(Intervals, Later, Value)
    ).
