//! Runs tree-sitter on an outline, and lays its tree out flat, so that it is walked only once.

use std::cell::RefCell;
use std::sync::LazyLock;

use plansight_model::source::Span;
use plansight_text::Token;
use tree_sitter::{Language, Parser};

use crate::outline::Outline;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Block, Declaration, ExpressionStatement, If, While, Do, For, Labelled, Return, Jump,
    Atom, Parenthesised, Prefix, Binary, Assignment, Conditional, Comma, Cast, CompoundLiteral, Index, Call, Member,
    List, Type, Error,
}

/// A node and, after it, its descendants.
#[derive(Clone, Copy)]
pub struct Node {
    pub shape: Shape,
    /// Its first and last pieces of the outline.
    pub first: usize,
    pub last: usize,
    /// `None` if it stands for no tokens.
    pub span: Option<Span>,
    /// The node after its descendants.
    pub next: usize,
}

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_c::LANGUAGE.into());

/// By tree-sitter's kind. The children of a node with no shape count as its parent's.
static SHAPES: LazyLock<Vec<Option<Shape>>> = LazyLock::new(|| {
    let shape = |kind| match LANGUAGE.node_kind_for_id(kind).filter(|_| LANGUAGE.node_kind_is_named(kind))? {
        "compound_statement" => Some(Shape::Block),
        "declaration" => Some(Shape::Declaration),
        "expression_statement" => Some(Shape::ExpressionStatement),
        "if_statement" => Some(Shape::If),
        "while_statement" => Some(Shape::While),
        "do_statement" => Some(Shape::Do),
        "for_statement" => Some(Shape::For),
        "labeled_statement" => Some(Shape::Labelled),
        "return_statement" => Some(Shape::Return),
        "break_statement" | "continue_statement" | "goto_statement" => Some(Shape::Jump),
        "identifier" | "number_literal" => Some(Shape::Atom),
        "parenthesized_expression" => Some(Shape::Parenthesised),
        "unary_expression" | "pointer_expression" | "update_expression" | "sizeof_expression" => Some(Shape::Prefix),
        "binary_expression" => Some(Shape::Binary),
        "assignment_expression" => Some(Shape::Assignment),
        "conditional_expression" => Some(Shape::Conditional),
        "comma_expression" => Some(Shape::Comma),
        "cast_expression" => Some(Shape::Cast),
        "compound_literal_expression" => Some(Shape::CompoundLiteral),
        "subscript_expression" => Some(Shape::Index),
        "call_expression" => Some(Shape::Call),
        "field_expression" => Some(Shape::Member),
        "initializer_list" => Some(Shape::List),
        "primitive_type" => Some(Shape::Type),
        _ => None,
    };
    (0..LANGUAGE.node_kind_count() as u16).map(shape).collect()
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&LANGUAGE).expect("the grammar is built for this version of tree-sitter");
        parser
    });
}

/// The nodes in preorder.
pub fn parse(outline: &Outline, tokens: &[Token]) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::with_capacity(outline.pieces.len());
    let Some(tree) = PARSER.with_borrow_mut(|parser| parser.parse(&outline.text, None)) else { return nodes };
    let has_errors = tree.root_node().has_error();
    let mut cursor = tree.walk();
    // For each of the cursor's ancestors, whether it has a node; and those nodes.
    let (mut has_node, mut open) = (Vec::new(), Vec::<usize>::new());
    let (mut piece, mut unplaced) = (0, 0);
    loop {
        let node = cursor.node();
        let shape = SHAPES.get(usize::from(node.kind_id())).copied().unwrap_or(Some(Shape::Error));
        has_node.push(shape.is_some());
        if let Some(shape) = shape {
            open.push(nodes.len());
            nodes.push(Node { shape, first: piece, last: piece, span: None, next: 0 });
        }
        if node.child_count() > 0 && cursor.goto_first_child() {
            continue;
        }
        let start = node.start_byte();
        while outline.pieces.get(piece + 1).is_some_and(|next| next.offset <= start)
            && !(has_errors && node.is_missing())
        {
            piece += 1;
        }
        nodes[unplaced..].iter_mut().for_each(|node| node.first = piece);
        unplaced = nodes.len();
        // Spans are joined from the leaves up, since a macro's tokens lie in the file in no order.
        let widen = |nodes: &mut [Node], open: &[usize], span: Option<Span>| {
            if let (Some(&innermost), Some(span)) = (open.last(), span) {
                nodes[innermost].span = Some(nodes[innermost].span.map_or(span, |known| known.join(span)));
            }
        };
        let stood_for = &tokens[outline.pieces[piece].tokens.clone()];
        widen(&mut nodes, &open, stood_for.iter().map(|token| token.span).reduce(Span::join));
        loop {
            if has_node.pop() == Some(true)
                && let Some(closed) = open.pop()
            {
                (nodes[closed].last, nodes[closed].next) = (piece, nodes.len());
                let span = nodes[closed].span;
                widen(&mut nodes, &open, span);
            }
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return nodes;
            }
        }
    }
}
