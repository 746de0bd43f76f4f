# plansight works on every core itself, and reads a file's neighbours for their macros, so it is run once.
- id: plansight
  name: plansight check
  description: Finds C code that is one edit from a known plan. Builds plansight.
  entry: plansight check --format lines
  language: rust
  files: '\.[ch]$'
  require_serial: true
- id: plansight-system
  name: plansight check
  description: The same, with the plansight that is installed.
  entry: plansight check --format lines
  language: system
  files: '\.[ch]$'
  require_serial: true
