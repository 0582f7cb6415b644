//! The English words that change what a formula is for.

use crate::syntax::derivation::among;

/// Words before a substitution or a case.
pub fn supposes(word: &str) -> bool {
    among(
        "if when whenever for with at put putting take taking set setting let suppose supposing assume assuming case \
         substitute substituting plug plugging given provided where unless using use while say evaluate evaluating",
        word,
    )
}

/// Words before something that need not be so.
pub fn imagines(word: &str) -> bool {
    among("if when whenever suppose unless until event", word)
}

pub fn defines(word: &str) -> bool {
    among(
        "let put set write writing define where denote setting putting abbreviate",
        word,
    )
}

/// Words before a trial solution.
pub fn tries(word: &str) -> bool {
    among(
        "try trying trial guess guessing ansatz seek look particular",
        word,
    )
}

pub fn names_roots(word: &str) -> bool {
    among("characteristic auxiliary", word)
}

pub fn concludes(word: &str) -> bool {
    among(
        "so hence therefore thus answer finally consequently result conclusion altogether overall",
        word,
    )
}

pub fn gives_reason(word: &str) -> bool {
    among(
        "because since as so then hence therefore thus gives get have",
        word,
    )
}

/// Words that may stand between a cue and its condition.
pub fn is_filler(word: &str) -> bool {
    among(
        "and all every each any that in the now also first instead of only integer integers long",
        word,
    )
}

/// Words that join a name to its description.
pub fn describes(word: &str) -> bool {
    among(
        "be is denote denotes represent represents stand stands for means",
        word,
    )
}

/// Words that join a phrase or a name to its value.
pub fn equates(word: &str) -> bool {
    among("is equals be", word)
}

pub fn rounds(word: &str) -> bool {
    among("about approximately roughly around approx nearly", word)
}

/// Words after a value that make it only part of what is said.
pub fn qualifies(word: &str) -> bool {
    among(
        "times plus minus if when at on in from given for each per otherwise and by of more",
        word,
    )
}
