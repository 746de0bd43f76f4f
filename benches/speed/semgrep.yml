rules:
  - { id: sum, languages: [c], severity: INFO, message: sum, pattern: "for (...; ...; ...) $T += $A[$K];" }
  - id: maximum
    languages: [c]
    severity: INFO
    message: maximum
    pattern: "for (...; ...; ...) { ... if ($A[$I] > $M) $M = $A[$I]; ... }"
  - { id: copy-array, languages: [c], severity: INFO, message: copy, pattern: "for (...; ...; ...) $T[$K] = $A[$K];" }
  - { id: fill-array, languages: [c], severity: INFO, message: fill, pattern: "for (...; ...; ...) $T[$K] = 0;" }
  - id: linear-search
    languages: [c]
    severity: INFO
    message: search
    pattern: "for (...; ...; ...) { ... if ($A[$I] == $X) return $R; ... }"
