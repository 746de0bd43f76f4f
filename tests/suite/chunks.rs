//! The chunker and the flow analysis beneath it, from C text. Stand-ins take the place of the matcher.

mod command;
mod first_cut;
mod recut;
mod soundness;

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Budget, Kind, KnowledgeSource, News, Posts, Scheduler, Stop};
use plansight_chunker::{Chunker, Primes};
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::Function;
use plansight_model::recognition::NoPlanFits;
use plansight_model::source::SourceFile;
use plansight_model::syntax::{Definition, STACK_BYTES};
use plansight_normaliser::Normaliser;
use plansight_parser::{Parser, Project};

const SPREAD: &str = "\
double spread(int a[], int n) {
    int i; double sum, average, deviation, square;
    i = 0;
    sum = 0;
    while (i < n) { sum = sum + a[i]; i = i + 1; }
    average = sum / n;
    i = 0;
    sum = 0;
    while (i < n) {
        deviation = a[i] - average; square = deviation * deviation;
        sum = sum + square; i = i + 1;
    }
    average = sum / n;
    deviation = sqrt(average);
    return deviation;
}
";

/// Finds no plan in any chunk.
struct Refuser;

impl KnowledgeSource for Refuser {
    fn name(&self) -> &'static str {
        "refuser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Chunk>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Chunk>(), 1.0, 1)
    }

    fn run(&self, _: &Board, news: News, posts: &mut Posts) {
        for (chunk, _) in news.of::<Chunk>() {
            posts.post(NoPlanFits { chunk, nearest: Vec::new() }, &[chunk.any()]);
        }
    }
}

/// The board of the last function in some C text.
struct Chunked(Board);

impl Chunked {
    fn new(code: &str) -> Self {
        let work = || {
            let project = Project::isolated(Arc::new(SourceFile::new("test.c", code)));
            let mut board = Board::default();
            board.give(project.definitions(0).pop().expect("the text has a function"));
            let scheduler = Scheduler::default().with(Parser::new(&project)).with(Normaliser).with(Chunker);
            assert_eq!(scheduler.run(&mut board, Budget::UNLIMITED), Stop::Settled);
            Self(board)
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
    }

    /// After every chunk has failed, those that are cut again included.
    fn refused(code: &str) -> Self {
        let mut this = Self::new(code);
        assert_eq!(Scheduler::default().with(Chunker).with(Refuser).run(&mut this.0, Budget::UNLIMITED), Stop::Settled);
        this
    }

    fn function(&self) -> &Function {
        self.0.first().unwrap().1
    }

    fn primes(&self) -> &Primes {
        self.0.first().unwrap().1
    }

    fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.0.all().map(|(_, chunk)| chunk)
    }

    /// "A B C: a, n -> sum"
    fn row(&self, chunk: &Chunk) -> String {
        let tags = self.primes().tags();
        let tags: Vec<_> = self.primes().of(chunk).iter().map(|&it| tags[it].as_str()).collect();
        let (inputs, outputs) = (chunk.input_names(self.function()), chunk.output_names(self.function()));
        format!("{}: {} -> {}", tags.join(" "), inputs.join(", "), outputs.join(", ")).trim_end().replace("  ", " ")
    }

    fn rows(&self, cut: Cut) -> Vec<String> {
        self.chunks().filter(|it| it.cut == cut).map(|it| self.row(it)).collect()
    }

    /// The outermost chunks of the first cut.
    fn top(&self) -> Vec<String> {
        self.chunks().filter(|it| it.cut == Cut::Smallest && it.parent.is_none()).map(|it| self.row(it)).collect()
    }

    fn lines(&self, chunk: &Chunk) -> Vec<u32> {
        self.function().lines(&self.0.first::<Definition>().unwrap().1.file, chunk.members.iter().copied())
    }
}
