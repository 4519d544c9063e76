//! Why a file is not imported.

use espalier_ast::ParseError;

use crate::source::ReadError;

#[derive(Clone, Debug)]
pub struct Skip {
    pub cause: Cause,
    pub message: String,
    /// A line and a column.
    pub place: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Unreadable,
    LinkLoop,
    TooLarge,
    NotUtf8,
    Syntax,
    NegativeTest,
    NoCode,
    MissingInclude,
    IncludeOutsideRoot,
    BadInclude,
}

impl Cause {
    pub fn words(self) -> &'static str {
        match self {
            Self::Unreadable => "cannot be read",
            Self::LinkLoop => "loop of symbolic links",
            Self::TooLarge => "too large",
            Self::NotUtf8 => "not UTF-8",
            Self::Syntax => "does not parse",
            Self::NegativeTest => "test262 test that is meant not to parse",
            Self::NoCode => "no code of its own",
            Self::MissingInclude => "include not found",
            Self::IncludeOutsideRoot => "include outside the root",
            Self::BadInclude => "include cannot be used",
        }
    }
}

impl Skip {
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        Self { cause, message: message.to_string(), place: None }
    }
}

impl From<ReadError> for Skip {
    fn from(error: ReadError) -> Self {
        let cause = match error {
            ReadError::Io(_) => Cause::Unreadable,
            ReadError::TooLarge => Cause::TooLarge,
            ReadError::NotUtf8 { .. } => Cause::NotUtf8,
        };
        Self::new(cause, error)
    }
}

impl From<ParseError> for Skip {
    fn from(ParseError { line, column, message }: ParseError) -> Self {
        Self { cause: Cause::Syntax, message, place: Some((line, column)) }
    }
}

impl From<walkdir::Error> for Skip {
    fn from(error: walkdir::Error) -> Self {
        match error.into_io_error() {
            Some(error) if error.raw_os_error() != Some(rustix::io::Errno::LOOP.raw_os_error()) => {
                Self::new(Cause::Unreadable, error)
            }
            _ => Self::new(Cause::LinkLoop, "this link leads back to itself"),
        }
    }
}
