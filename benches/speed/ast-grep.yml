id: sum
language: c
rule: { pattern: "for ($I; $C; $S) $T += $A[$K];" }
---
id: maximum
language: c
rule: { pattern: "if ($A[$I] > $M) $M = $A[$I];", inside: { kind: for_statement, stopBy: end } }
---
id: copy-array
language: c
rule: { pattern: "for ($I; $C; $S) $T[$K] = $A[$K];" }
---
id: fill-array
language: c
rule: { pattern: "for ($I; $C; $S) $T[$K] = 0;" }
---
id: linear-search
language: c
rule: { pattern: "if ($A[$I] == $X) return $R;", inside: { kind: for_statement, stopBy: end } }
