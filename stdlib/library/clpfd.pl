% Constraints over integers: library(clpfd)
:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
            op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins),
            op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
            (#\)/1, (#/\)/2, (#\/)/2, (#\)/2, (#==>)/2, (#<==)/2, (#<==>)/2, zcompare/3,
            sum/3, scalar_product/4, chain/2, lex_chain/1, all_different/1, all_distinct/1,
            element/3, tuples_in/2, global_cardinality/2, global_cardinality/3, circuit/1,
            automaton/3, serialized/2, cumulative/1, cumulative/2, disjoint2/1,
            indomain/1, label/1, labeling/2,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2, transpose/2
          ]).

% Each kind of constraint adds a clause to both, in the part that posts it.
:- discontiguous((propagate/4, residual/2)).

:- include(clpfd/bounds).
:- include(clpfd/domain).
:- include(clpfd/store).
:- include(clpfd/expression).
:- include(clpfd/linear).
:- include(clpfd/nonlinear).
:- include(clpfd/reification).
:- include(clpfd/distinct).
:- include(clpfd/global).
:- include(clpfd/labeling).
:- include(clpfd/inline).
