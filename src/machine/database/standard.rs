//! The predicates of the ISO core, which a program may not define.

const ISO_CORE: &[(usize, &str)] = &[
    (0, "! true fail false repeat halt nl flush_output at_end_of_stream"),
    (
        1,
        "call once \\+ throw halt var nonvar atom number atomic compound callable integer float \
         ground acyclic_term asserta assertz retract retractall abolish current_predicate \
         current_input current_output set_input set_output close flush_output at_end_of_stream \
         get_char peek_char put_char nl get_code peek_code put_code get_byte peek_byte put_byte \
         read write writeq write_canonical",
    ),
    (
        2,
        ", ; -> *-> | : call = \\= == \\== @< @> @=< @>= is =:= =\\= < > =< >= =.. \
         unify_with_occurs_check subsumes_term copy_term term_variables clause sort keysort close \
         stream_property set_stream_position get_char peek_char put_char get_code peek_code \
         put_code get_byte peek_byte put_byte read read_term write writeq write_canonical \
         write_term char_conversion current_char_conversion atom_length atom_chars atom_codes \
         char_code number_chars number_codes set_prolog_flag current_prolog_flag",
    ),
    (
        3,
        "call catch compare functor arg findall bagof setof open read_term write_term op current_op atom_concat",
    ),
    (4, "call open"),
    (5, "call sub_atom"),
    (6, "call"),
    (7, "call"),
    (8, "call"),
];

pub fn is_iso_core(name: &str, arity: usize) -> bool {
    ISO_CORE.iter().any(|&(own, names)| own == arity && names.split(' ').any(|core| core == name))
}
