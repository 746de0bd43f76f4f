//! plansight recognises what C code does, and finds its faults.
