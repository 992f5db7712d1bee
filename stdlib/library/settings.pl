% Settings
% Named values with a type and a default, kept for each module.
:- module(settings, [setting/4, setting/2, set_setting/2, restore_setting/1, current_setting/1]).

:- meta_predicate
    setting(:, +, +, +), setting(:, ?), set_setting(:, +), restore_setting(:), current_setting(:).
:- dynamic((declared/3, changed/2)).

%! setting(:Name, +Type, +Default, +Comment)
%  Declares a setting, whose Type is one that must_be/2 knows. A numeric Default is evaluated.
setting(Module:Name, Type, Written, _) :-
    must_be(atom, Name),
    (   memberchk(Type, [integer, nonneg, positive_integer, number, between(_, _)])
    ->  Default is Written
    ;   Type == float
    ->  Default is float(Written)
    ;   Default = Written
    ),
    must_be(Type, Default),
    retractall(declared(Module:Name, _, _)),
    assertz(declared(Module:Name, Type, Default)).

%! current_setting(:Name)
%  Name is a declared setting.
current_setting(Name) :-
    declared(Name, _, _).

%! setting(:Name, ?Value)
%  The setting Name has Value.
setting(Name, Value) :-
    ( ground(Name) -> setting_type(Name, _) ; true ),
    declared(Name, _, Default),
    ( changed(Name, Changed) -> Value = Changed ; Value = Default ).

%! set_setting(:Name, +Value)
%  Gives a declared setting a new value of its type.
set_setting(Name, Value) :-
    setting_type(Name, Type),
    must_be(Type, Value),
    restore_setting(Name),
    assertz(changed(Name, Value)).

%! restore_setting(:Name)
%  Gives a setting its default value again.
restore_setting(Name) :-
    retractall(changed(Name, _)).

setting_type(Name, Type) :-
    must_be(ground, Name),
    ( declared(Name, Found, _) -> Type = Found ; existence_error(setting, Name) ).
