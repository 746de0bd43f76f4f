//! Random C functions whose behaviour is defined, given that signed arithmetic wraps.

use fastrand::Rng;

const INTEGERS: [&str; 9] =
    ["_Bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"];

pub const PRELUDE: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
    struct pair { short low; unsigned long high; int some[3]; struct pair *next; };\n\
    static int mix(int x, unsigned char y) { if (x & 1) return x ^ y; return x - y; }\n";

pub struct Writer {
    rng: Rng,
    names: u32,
    in_loop: bool,
}

impl Writer {
    /// `long NAME(int a, unsigned b)`, which prints its state and returns a digest of it.
    pub fn function(name: &str, seed: u64) -> String {
        let mut writer = Self { rng: Rng::with_seed(seed), names: 0, in_loop: false };
        let mut text = format!("long {name}(int a, unsigned b) {{\n");
        for variable in 0..4 {
            text += &format!("{} v{variable} = a * {} + b;\n", writer.pick(&INTEGERS), writer.rng.i32(-999..999));
        }
        text += &format!("{0} row[8] = {{1, 2, 3}}, grid[2][4] = {{{{0}}}}, *p = row;\n", writer.pick(&INTEGERS[1..]));
        text += "float f = a / 3.0f; double d = b * 0.1; char text[12] = \"plan\";\n\
            struct pair s = {5, 6}, t = {0}, *q = calloc(1, sizeof *q); s.next = q; q->next = &t;\n";
        text += &writer.block(3, 8);
        text += "printf(\"%ld %lu %5d|%-4u|%03x %.3f %f %s\\n\", (long)v0, (unsigned long)v1, (int)v2, (unsigned)v3, b, f, d, text);\n\
            long digest = a + s.low + t.high + q->low + s.some[1] + t.some[2] + (p - row);\n\
            for (int i = 0; i < 8; i++) digest = digest * 31 + row[i] + grid[i / 4][i % 4];\nfree(q);\n";
        let recursion = ["", "if (a > 0) return digest + $(a / 2, b + 1);", "if (a > 1) digest ^= $(a - 2, v0) * 3;"];
        text + &writer.pick(&recursion).replace('$', name) + "\nreturn digest;\n}\n"
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn block(&mut self, depth: u32, most: usize) -> String {
        (0..self.rng.usize(1..=most)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn body(&mut self, depth: u32) -> String {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(depth - 1, 3);
        self.in_loop = outer;
        body
    }

    fn statement(&mut self, depth: u32) -> String {
        let (value, place, n) = (self.value(3), self.place(1), self.fresh());
        match self.rng.u32(..if depth == 0 { 11 } else { 18 }) {
            0 | 1 => format!("{place} = {value};"),
            2 => format!("{place} {}= {value};", self.pick(&["+", "-", "*", "^", "&", "|"])),
            3 => {
                format!("{{ long {n} = {}; b += {n}; }}", self.pick(&["v0++", "--v1", "(*p)--", "++s.low", "v2 >>= 1"]))
            }
            4 => format!("p = {};", self.pick(&["row + (b & 7)", "&row[a & 7]", "p > row ? p - 1 : p"])),
            5 => format!("f = f / 4 + (short)({value}) * 0.3f; d = d / 3 - f;"),
            6 => self.pick(&["t = s;", "s = t, s.next = q;", "memset(t.some, 1, sizeof t.some);"]).into(),
            7 => self.pick(&["memmove(row + 1, row, 5 * sizeof row[0]);", "strcpy(text + 2, \"xyz\");"]).into(),
            8 if self.in_loop => format!("if ({value}) {};", self.pick(&["break", "continue"])),
            9 => format!("if (({value}) & 1 && v3++ || (b += 3) & 2) v0 ^= 1;"),
            8 | 10 => format!("{{ int {n} = mix({value}, b); text[{n} & 3] = 'a' + ({n} >> 2 & 15); }}"),
            11 => format!("if ({value}) {{ {} }} else {{ {} }}", self.block(depth - 1, 3), self.block(depth - 1, 2)),
            12 => format!("for (int {n} = 0; {n} < 4; {n}++) {{ row[{n}] += {n}; {} }}", self.body(depth)),
            13 => format!("{{ int {n} = 3; while ({n}--) {{ {} }} }}", self.body(depth)),
            14 => format!("{{ int {n} = 0; do {{ {} }} while (++{n} < 3 && ({value})); }}", self.body(depth)),
            15 => {
                let [a, b, c] = [(); 3].map(|()| self.block(depth - 1, 2));
                format!(
                    "switch (({value}) & 3) {{ case 0: {{ {a} }} default: {{ {b} }} break; case 2: case 3: {{ {c} }} }}"
                )
            }
            16 => format!("if ({value}) goto {n}; {{ {} }} {n}: ;", self.block(depth - 1, 2)),
            _ => format!("{{ int {n}_left = 2; {n}: {{ {} }} if ({n}_left--) goto {n}; }}", self.block(depth - 1, 2)),
        }
    }

    fn place(&mut self, depth: u32) -> String {
        match self.rng.u32(..if depth == 0 { 2 } else { 4 }) {
            0 => format!("v{}", self.rng.u32(..4)),
            1 => self.pick(&["b", "*p", "s.low", "t.high", "q->low", "s.next->next->high", "s.some[1]"]).into(),
            2 => format!("row[({}) & 7]", self.value(depth - 1)),
            _ => format!("grid[b & 1][({}) & 3]", self.value(depth - 1)),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        if depth == 0 {
            let literals =
                ["0", "1", "-7", "255", "'z'", "3u", "0x80000000", "2147483647", "-5000000000L", "~0ul", "a"];
            return if self.rng.bool() { self.place(0) } else { self.pick(&literals).into() };
        }
        let (x, y) = (self.value(depth - 1), self.value(depth - 1));
        match self.rng.u32(..11) {
            0..3 => format!("({x} {} {y})", self.pick(&["+", "-", "*", "&", "|", "^"])),
            3 => format!("({x} {} {y})", self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"])),
            4 => format!("({x} {} (({y} & 63) + 1))", self.pick(&["/", "%"])),
            5 => format!("({x} {} ({y} & 15))", self.pick(&["<<", ">>"])),
            6 => format!("({}({x}))", self.pick(&["-", "~", "!"])),
            7 => format!("({})({x})", self.pick(&INTEGERS)),
            8 => format!("({} ? {x} : {y})", self.value(depth - 1)),
            9 => self.pick(&["(int)f", "(long)d", "(f < d)", "strlen(text)", "abs(s.low)", "sizeof row"]).into(),
            _ => self.place(depth),
        }
    }
}
