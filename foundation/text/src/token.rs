//! Tokens, and small questions about runs of them.

use std::ops::Range;

use plansight_model::Name;
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name, Number, Char, Text,
    /// A whole preprocessor line.
    Directive,
    OpenParen, CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace,
    Semicolon, Comma, Colon, Question, Dot, Arrow, Ellipsis, Hash, Paste, Not, Tilde,
    /// `++` or `--`.
    Step(BinaryOp),
    Operator(BinaryOp),
    Assign(Option<BinaryOp>),
    If, Else, While, Do, For, Switch, Case, Default, Break, Continue, Return, Goto,
    Void, Bool, CharType, Short, Int, Long, Int128, Float, Double, Signed, Unsigned, Complex,
    Struct, Union, Enum, Typeof, Atomic,
    Typedef, Static, Extern, Auto, Const, Constexpr, Volatile,
    /// A word of a declaration that changes nothing here, such as `inline` or `restrict`.
    Qualifier,
    Sizeof, Alignof, Generic, Asm, StaticAssert,
    /// A word that means nothing here, nor do the parentheses after it.
    Attribute,
    /// `__extension__`.
    Extension,
    /// A stray byte or bracket.
    Junk,
    End,
}

impl Kind {
    pub const STAR: Self = Self::Operator(BinaryOp::Mul);
    pub const EQUALS: Self = Self::Assign(None);

    pub fn of_word(word: &[u8]) -> Self {
        match word {
            b"if" => Self::If,
            b"else" => Self::Else,
            b"while" => Self::While,
            b"do" => Self::Do,
            b"for" => Self::For,
            b"switch" => Self::Switch,
            b"case" => Self::Case,
            b"default" => Self::Default,
            b"break" => Self::Break,
            b"continue" => Self::Continue,
            b"return" => Self::Return,
            b"goto" => Self::Goto,
            b"void" => Self::Void,
            b"_Bool" => Self::Bool,
            b"char" => Self::CharType,
            b"short" => Self::Short,
            b"int" => Self::Int,
            b"long" => Self::Long,
            b"__int128" => Self::Int128,
            b"float" => Self::Float,
            b"double" => Self::Double,
            b"signed" | b"__signed" | b"__signed__" => Self::Signed,
            b"unsigned" => Self::Unsigned,
            b"_Complex" | b"__complex__" => Self::Complex,
            b"struct" => Self::Struct,
            b"union" => Self::Union,
            b"enum" => Self::Enum,
            b"typeof" | b"typeof_unqual" | b"__typeof" | b"__typeof__" => Self::Typeof,
            b"_Atomic" => Self::Atomic,
            b"typedef" => Self::Typedef,
            b"static" => Self::Static,
            b"extern" => Self::Extern,
            b"auto" | b"__auto_type" => Self::Auto,
            b"const" | b"__const" | b"__const__" => Self::Const,
            b"constexpr" => Self::Constexpr,
            b"volatile" | b"__volatile" | b"__volatile__" => Self::Volatile,
            b"register" | b"inline" | b"__inline" | b"__inline__" | b"__forceinline" | b"restrict" | b"__restrict"
            | b"__restrict__" | b"_Noreturn" | b"_Thread_local" | b"thread_local" | b"__thread" | b"__cdecl"
            | b"__stdcall" | b"__fastcall" | b"_Nonnull" | b"_Nullable" | b"__label__" => Self::Qualifier,
            b"sizeof" => Self::Sizeof,
            b"_Alignof" | b"alignof" | b"__alignof" | b"__alignof__" => Self::Alignof,
            b"_Generic" => Self::Generic,
            b"asm" | b"__asm" | b"__asm__" => Self::Asm,
            b"_Static_assert" | b"static_assert" => Self::StaticAssert,
            b"__attribute__" | b"__attribute" | b"__declspec" | b"_Alignas" | b"alignas" | b"_Pragma" => {
                Self::Attribute
            }
            b"__extension__" => Self::Extension,
            _ => Self::Name,
        }
    }

    #[rustfmt::skip]
    pub fn starts_statement(self) -> bool {
        use Kind::*;
        matches!(self, If | Else | While | Do | For | Switch | Case | Default | Break | Continue | Return | Goto)
    }

    #[rustfmt::skip]
    pub fn is_specifier(self) -> bool {
        use Kind::*;
        self.is_qualifier() || matches!(
            self,
            Void | Bool | CharType | Short | Int | Long | Int128 | Float | Double | Signed | Unsigned | Complex
                | Struct | Union | Enum | Typeof | Typedef | Static | Extern | Auto | Constexpr
        )
    }

    pub fn is_qualifier(self) -> bool {
        matches!(self, Self::Const | Self::Volatile | Self::Atomic | Self::Qualifier)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    /// For a token of a macro's body, the whole use of the macro.
    pub span: Span,
    pub after_space: bool,
    pub starts_line: bool,
    /// Never to be expanded, even if it names a macro.
    pub frozen: bool,
    /// For an opening bracket, once paired, how many tokens ahead it closes.
    pub reach: u32,
}

impl<'a> Token<'a> {
    pub const fn new(kind: Kind, text: &'a [u8], span: Span) -> Self {
        Self { kind, text, span, after_space: false, starts_line: false, frozen: false, reach: 0 }
    }

    pub fn name(&self) -> Name {
        Name::new(String::from_utf8_lossy(self.text))
    }

    /// A name or keyword: to the preprocessor they are alike.
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Name
            || !matches!(self.kind, Kind::Char | Kind::Text) && matches!(self.text, [b'a'..=b'z' | b'_', ..])
    }

    /// Spelled in capitals, as macros are by custom.
    pub fn is_capitals(&self) -> bool {
        self.kind == Kind::Name && self.text.len() > 1 && !self.text.iter().any(u8::is_ascii_lowercase)
    }
}

/// Questions about tokens whose brackets are paired.
pub trait Tokens {
    /// `End` past the end.
    fn kind(&self, at: usize) -> Kind;

    /// The place after a token or, if it opens a bracket, after the one that closes it.
    fn after(&self, at: usize) -> usize;

    /// The first place in a range, outside brackets, whose kind is wanted; else the range's end.
    fn seek(&self, range: Range<usize>, mut wanted: impl FnMut(Kind) -> bool) -> usize {
        let mut at = range.start;
        while at < range.end && !wanted(self.kind(at)) {
            at = self.after(at);
        }
        at.min(range.end)
    }

    /// What lies within the bracket that opens here.
    fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after(open) - 1).max(open + 1)
    }

    /// The parts of a range that commas separate. An empty last part is left out.
    fn items(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            let item = (at < range.end).then(|| at..self.item_end(at..range.end))?;
            at = item.end + 1;
            Some(item)
        })
    }

    /// The first comma or semicolon that is neither in brackets nor between `?` and `:`.
    fn item_end(&self, range: Range<usize>) -> usize {
        let mut questions = 0;
        self.seek(range, |kind| {
            questions += i32::from(kind == Kind::Question) - i32::from(kind == Kind::Colon && questions > 0);
            kind == Kind::Semicolon || kind == Kind::Comma && questions == 0
        })
    }
}

impl Tokens for [Token<'_>] {
    fn kind(&self, at: usize) -> Kind {
        self.get(at).map_or(Kind::End, |token| token.kind)
    }

    fn after(&self, at: usize) -> usize {
        at + 1 + self.get(at).map_or(0, |token| token.reach as usize)
    }
}

/// Sets each opening bracket's reach. Braces outrank the other brackets, and what has no partner becomes junk.
pub fn pair_brackets(tokens: &mut [Token]) {
    let mut open: Vec<usize> = Vec::new();
    for at in 0..tokens.len() {
        let opener = match tokens[at].kind {
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => {
                tokens[at].reach = 0;
                open.push(at);
                continue;
            }
            Kind::CloseParen => Kind::OpenParen,
            Kind::CloseBracket => Kind::OpenBracket,
            Kind::CloseBrace => {
                while let Some(unclosed) = open.pop_if(|last| tokens[*last].kind != Kind::OpenBrace) {
                    tokens[unclosed].kind = Kind::Junk;
                }
                Kind::OpenBrace
            }
            _ => continue,
        };
        match open.pop_if(|last| tokens[*last].kind == opener) {
            Some(start) => tokens[start].reach = (at - start) as u32,
            None => tokens[at].kind = Kind::Junk,
        }
    }
    for unclosed in open {
        tokens[unclosed].kind = Kind::Junk;
    }
}

/// Pairs the brackets, and takes out attributes. The token after one takes over its bytes, so that a statement's
/// span still starts where the statement does.
pub fn strip_attributes(tokens: &mut Vec<Token>) {
    pair_brackets(tokens);
    let (mut at, mut kept, mut stripped) = (0, 0, None);
    while let Some(&token) = tokens.get(at) {
        let end = match (token.kind, tokens.kind(at + 1)) {
            (Kind::Attribute, Kind::OpenParen) => tokens.after(at + 1),
            (Kind::OpenBracket, Kind::OpenBracket) | (Kind::Extension, _) => tokens.after(at),
            _ => {
                let span = stripped.take().map_or(token.span, |span| token.span.join(span));
                tokens[kept] = Token { span, ..token };
                kept += 1;
                at += 1;
                continue;
            }
        };
        stripped.get_or_insert(token.span);
        at = end;
    }
    if kept < tokens.len() {
        tokens.truncate(kept);
        pair_brackets(tokens);
    }
}
