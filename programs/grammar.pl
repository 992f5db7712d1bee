% A small grammar of English, with agreement in number.
%
%   hornbook explain 'phrase(sentence(Tree), [the, dog, chases, two, cats])' programs/grammar.pl
%   hornbook ebl 'phrase(sentence(Tree), [the, dog, chases, two, cats])' programs/grammar.pl
%   hornbook explain 'phrase(sentence(Tree), [two, dog, sleeps])' programs/grammar.pl
%
% The rule parses any sentence of the same shape with nothing but look-ups in the lexicon.

sentence(s(Subject, Predicate)) -->
    noun_phrase(Number, Subject),
    verb_phrase(Number, Predicate).

noun_phrase(singular, name(Name)) -->
    [Name],
    { proper_name(Name) }.
noun_phrase(Number, np(Determiner, Nominal)) -->
    [Determiner],
    { determiner(Determiner, Number) },
    nominal(Number, Nominal).

nominal(Number, Noun) -->
    [Noun],
    { noun(Noun, Number) }.
nominal(Number, modified(Adjective, Nominal)) -->
    [Adjective],
    { adjective(Adjective) },
    nominal(Number, Nominal).

verb_phrase(Number, vp(Verb)) -->
    [Verb],
    { verb(Verb, Number, intransitive) }.
verb_phrase(Number, vp(Verb, Object)) -->
    [Verb],
    { verb(Verb, Number, transitive) },
    noun_phrase(_, Object).

proper_name(rex).

determiner(the, singular).
determiner(the, plural).
determiner(a, singular).
determiner(two, plural).

noun(dog, singular).
noun(dogs, plural).
noun(cat, singular).
noun(cats, plural).

adjective(old).
adjective(small).

verb(sleeps, singular, intransitive).
verb(sleep, plural, intransitive).
verb(chases, singular, transitive).
verb(chase, plural, transitive).
