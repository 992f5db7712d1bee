% Bags and sets of solutions
%
% The solutions of a goal, grouped by the values of its free variables.

:- module(bags, [bagof/3, setof/3]).

:- meta_predicate
    bagof(?, ^, -),
    setof(?, ^, -).

%! bagof(?Template, :Goal, -Bag)
%  Bag lists Template for each solution of Goal, and is not empty. There is one Bag for each
%  value of the variables of Goal that are neither in Template nor marked as in `Variable^Goal`.
bagof(Template, Goal, Bag) :-
    '$check_list_result'(Bag),
    '$free_variables'(Template, Goal, Free, Bare),
    bag(Free, Template, Bare, Bag).

%! setof(?Template, :Goal, -Set)
%  As bagof/3, with each Set sorted and without duplicates.
setof(Template, Goal, Set) :-
    '$check_list_result'(Set),
    bagof(Template, Goal, Bag),
    sort(Bag, Set).

bag([], Template, Goal, Bag) :-
    findall(Template, Goal, Found),
    Found = [_|_],
    Bag = Found.
bag([First|Others], Template, Goal, Bag) :-
    witness(Others, First, Witness),
    findall(Witness-Template, Goal, Pairs),
    '$bags'(Pairs, [Group|Groups]),
    pick(Groups, Group, Witness-Bag).

% A lone variable is its own witness, since atoms and integers sort fastest.
witness([], Only, Only).
witness([Second|Others], First, [First, Second|Others]).

pick([], Group, Group).
pick([Next|Groups], First, Group) :-
    (   Group = First
    ;   pick(Groups, Next, Group)
    ).
