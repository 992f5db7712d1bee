% Grammar combinators: library(dcg/high_order)
:- module(dcg_high_order,
          [ sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3 ]).

:- meta_predicate
    sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?), foreach(0, //, ?, ?), foreach(0, //, //, ?, ?).

%! sequence(:Element, ?List)//
%  Element for each item of List: as many as possible first, and fewer on backtracking.
sequence(Element, List) -->
    items(List, Element).

items([Item|Items], Element) --> call(Element, Item), items(Items, Element).
items([], _) --> [].

%! sequence(:Element, :Separator, ?List)//
%  As sequence//2, with Separator between the items. An item must follow each separator.
sequence(Element, Separator, List) -->
    (   { List = [Item|Items] }, call(Element, Item)
    *-> (   { Items \== [] }, phrase(Separator)
        ->  !,
            { Items = [_|_] },
            sequence(Element, Separator, Items)
        ;   { Items = [] }
        )
    ;   { List = [] }
    ).

%! sequence(:Start, :Element, :Separator, :End, ?List)//
%  The first match of sequence//3 between Start and End.
sequence(Start, Element, Separator, End, List) -->
    phrase(Start),
    sequence(Element, Separator, List),
    phrase(End),
    !.

%! optional(:Match, :Default)//
%  The first answer of Match, or else of Default.
optional(Match, _) --> phrase(Match), !.
optional(_, Default) --> phrase(Default), !.

%! foreach(:Generator, :Element)//
%  Element for each answer of Generator.
foreach(Generator, Element) -->
    foreach(Generator, Element, []).

%! foreach(:Generator, :Element, :Separator)//
%  As foreach//2, with Separator between the elements.
foreach(Generator, Element, Separator) -->
    { findall(Element, Generator, Elements) },
    (   { Elements = [First|Rest] }
    ->  phrase(First),
        foldl(separated(Separator), Rest)
    ;   []
    ).

separated(Separator, Element) --> phrase(Separator), phrase(Element).
