//! What chunking gives. Every report is drawn from these, and the JSON is these as they stand.

use std::collections::BTreeMap;

use plansight_chunker::Dependence;
use plansight_model::Name;
use schemars::JsonSchema;
use serde::Serialize;

use crate::recognition::Unread;

/// How each function is cut.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Chunking {
    pub functions: Vec<Function>,
    pub unparsed: Vec<Unread>,
    /// Functions on which plansight itself failed.
    pub crashed: Vec<Unread>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Function {
    pub file: String,
    pub name: Name,
    pub line: u32,
    pub end_line: u32,
    /// In source order.
    pub primes: Vec<Prime>,
    /// One for each block, outer blocks first.
    pub graphs: Vec<Graph>,
    /// In source order, each followed by those inside it.
    pub chunks: Vec<Chunk>,
    /// Its board ran out of steps, so chunks, signatures and plans may be missing.
    pub partial: bool,
    /// The normal form and the value graph, as text.
    #[serde(skip)]
    pub listings: [String; 2],
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Prime {
    pub tag: String,
    /// How many primes enclose it.
    pub depth: usize,
    pub line: u32,
    /// The statement or its header, on one line.
    pub code: String,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// The state of each variable after it.
    pub live: Vec<Name>,
    pub dead: Vec<Name>,
    pub out_of_scope: Vec<Name>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Graph {
    /// The tag of the loop or conditional that holds the block.
    pub inside: Option<String>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", content = "name", rename_all = "lowercase")]
pub enum Node {
    Prime(String),
    Data(String),
}

/// Its ends are indices into the graph's `nodes`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// `flow`, `shared` with unknown code, or a possible `overlap` of memory.
    #[schemars(with = "String")]
    pub kind: Dependence,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Chunk {
    /// The tags of its outermost primes.
    pub primes: Vec<String>,
    pub cut: String,
    pub lines: Vec<u32>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The chunk whose loop or conditional holds it, as an index into the function's `chunks`.
    pub parent: Option<usize>,
    pub signature: Option<Signature>,
    pub plans: Vec<Name>,
}

/// The six levels, in order.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Signature {
    pub depth: u8,
    pub kinds: Vec<String>,
    pub counts: BTreeMap<String, usize>,
    pub structure: Vec<(String, u8)>,
    pub vocabulary: Vec<Name>,
    pub flow: Vec<&'static str>,
}

impl Node {
    pub fn name(&self) -> &str {
        let (Self::Prime(name) | Self::Data(name)) = self;
        name
    }
}

impl From<&plansight_model::signature::Signature> for Signature {
    fn from(signature: &plansight_model::signature::Signature) -> Self {
        Self {
            depth: signature.depth(),
            kinds: signature.kinds().map(|kind| kind.to_string()).collect(),
            counts: signature.counts().map(|(kind, count)| (kind.to_string(), count)).collect(),
            structure: signature.structure.iter().map(|(kind, depth)| (kind.to_string(), *depth)).collect(),
            vocabulary: signature.vocabulary.iter().map(|word| word.to_string().into()).collect(),
            flow: signature.flow.names(),
        }
    }
}
