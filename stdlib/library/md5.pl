% MD5 digests
:- module(md5, [md5_hash/3]).

%! md5_hash(+Text, -Digest, +Options)
%  Digest is the MD5 hash (RFC 1321) of Text, as an atom of hexadecimal digits. Text is taken
%  as UTF-8, or as bytes with the option encoding(octet).
md5_hash(Text, Digest, Options) :-
    ( is_list(Text) -> text_to_string(Text, String) ; atom_string(Text, String) ),
    string_codes(String, Codes),
    (   option(encoding(octet), Options)
    ->  must_be(list(between(0, 255)), Codes),
        Bytes = Codes
    ;   foldl(utf8, Codes, Bytes, [])
    ),
    padded(Bytes, Padded),
    steps(Steps),
    blocks(Padded, Steps, [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476], State),
    foldl(hex_word, State, Digits, []),
    atom_codes(Atom, Digits),
    Digest = Atom.

utf8(Code) -->
    (   { Code < 0x80 }
    ->  [Code]
    ;   { Count is (msb(Code) - 1) // 5,
          First is (0xff80 >> Count) /\ 0xff \/ Code >> (6 * Count)
        },
        [First],
        continuation(Count, Code)
    ).

continuation(Count, Code) -->
    (   { Count > 0 }
    ->  { Left is Count - 1, Byte is 0x80 \/ (Code >> (6 * Left) /\ 0x3f) },
        [Byte],
        continuation(Left, Code)
    ;   []
    ).

padded(Bytes, Padded) :-
    length(Bytes, Length),
    Gap is (55 - Length) mod 64,
    Bits is 8 * Length,
    append(Bytes, [0x80|Zeros], Padded),
    little_endian(Gap, 0, Zeros, Size),
    little_endian(8, Bits, Size, []).

little_endian(Count, Value) -->
    (   { Count > 0 }
    ->  { Byte is Value /\ 0xff, Rest is Value >> 8, Left is Count - 1 },
        [Byte],
        little_endian(Left, Rest)
    ;   []
    ).

hex_word(Word) -->
    { little_endian(4, Word, Bytes, []) },
    foldl(hex_byte, Bytes).

hex_byte(Byte) -->
    { High is Byte >> 4, Low is Byte /\ 15 },
    hex_digit(High),
    hex_digit(Low).

hex_digit(Weight) -->
    { Weight < 10 -> Code is 0'0 + Weight ; Code is 0'a + Weight - 10 },
    [Code].

% The 64 steps are worked out once for each engine.
:- dynamic(known_steps/1).

steps(Steps) :-
    (   known_steps(Steps)
    ->  true
    ;   findall(Step, ( between(0, 63, Number), step(Number, Step) ), Steps),
        assertz(known_steps(Steps))
    ).

step(Number, step(Round, Word, Constant, Rotation)) :-
    Round is Number // 16,
    nth0(Round, [1-0-[7,12,17,22], 5-1-[5,9,14,20], 3-5-[4,11,16,23], 7-0-[6,10,15,21]],
         Stride-Start-Rotations),
    Word is (Stride * Number + Start) mod 16 + 1,
    Constant is floor(abs(sin(Number + 1)) * (1 << 32)),
    Place is Number mod 4,
    nth0(Place, Rotations, Rotation).

blocks([], _, State, State).
blocks([Byte|Bytes], Steps, [A, B, C, D], State) :-
    length(Words, 16),
    foldl(word, Words, [Byte|Bytes], Rest),
    Block =.. [block|Words],
    mix(Steps, Block, A, B, C, D, Mixed),
    maplist(add_words, [A, B, C, D], Mixed, Next),
    blocks(Rest, Steps, Next, State).

word(Word) --> [A, B, C, D], { Word is A \/ B << 8 \/ C << 16 \/ D << 24 }.

add_words(A, B, Sum) :-
    Sum is (A + B) /\ 0xffffffff.

mix([], _, A, B, C, D, [A, B, C, D]).
mix([step(Round, Index, Constant, Rotation)|Steps], Block, A, B, C, D, Mixed) :-
    (   Round =:= 0 -> F is (B /\ C) \/ (\B /\ D)
    ;   Round =:= 1 -> F is (D /\ B) \/ (\D /\ C)
    ;   Round =:= 2 -> F is xor(xor(B, C), D)
    ;   F is xor(C, B \/ \D)
    ),
    arg(Index, Block, Word),
    Sum is (A + F + Constant + Word) /\ 0xffffffff,
    Next is (B + (Sum << Rotation \/ Sum >> (32 - Rotation))) /\ 0xffffffff,
    mix(Steps, Block, D, Next, B, C, Mixed).
