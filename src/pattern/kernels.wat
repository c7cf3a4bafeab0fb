;; The SIMD loops. `deno task generate` compiles this file into kernels.generated.ts.
;;
;; A name in braces, with or without an added number, stands for that constant of kernel_layout.ts, which describes the
;; memory. Loops read up to PADDING_BYTES past either end of their range.
(module
  (memory (export "memory") {INITIAL_PAGES})

  ;; Whether some bucket's literals accept every byte around $at.
  (func $verify (param $at i32) (result i32)
    (local $buckets i32) (local $row i32) (local $end i32)
    (local.set $at (i32.sub (local.get $at) (i32.load8_u (i32.const {LEAD_AT}))))
    (local.set $end (i32.add (local.get $at) (i32.load8_u (i32.const {LENGTH_AT}))))
    (local.set $buckets (i32.const 255))
    (loop $next
      (local.set $buckets (i32.and (local.get $buckets)
        (i32.load8_u offset={ACCEPTS_AT} (i32.add (local.get $row) (i32.load8_u (local.get $at))))))
      (if (i32.eqz (local.get $buckets)) (then (return (i32.const 0))))
      (local.set $row (i32.add (local.get $row) (i32.const 256)))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $end))))
    (i32.const 1))

  ;; The first place among the 64 bits left at CANDIDATES_AT that verifies or lies at $to or beyond; else -1.
  (func $firstVerified (param $base i32) (param $to i32) (result i32)
    (local $candidates i64)
    (local $at i32)
    (local.set $candidates (i64.load (i32.const {CANDIDATES_AT})))
    (loop $next
      (local.set $at (i32.add (local.get $base) (i32.wrap_i64 (i64.ctz (local.get $candidates)))))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (if (call $verify (local.get $at)) (then (return (local.get $at))))
      (br_if $next (i64.ne (i64.const 0) (local.tee $candidates
        (i64.and (local.get $candidates) (i64.sub (local.get $candidates) (i64.const 1)))))))
    (i32.const -1))

  ;; Moves 64 bytes at a time to the first block in which both byte tests pass somewhere, and leaves those places at
  ;; CANDIDATES_AT. It makes no call, so its vectors stay in registers.
  (func $skipToPair (param $at i32) (param $to i32) (result i32)
    (local $first i32) (local $second i32) (local $stop i32)
    (local $firstMask v128) (local $firstValue v128) (local $secondMask v128) (local $secondValue v128)
    (local $block0 v128) (local $block1 v128) (local $block2 v128) (local $block3 v128)
    (local.set $first (i32.add (local.get $at) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $stop (i32.add (local.get $to) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $firstMask (v128.load8_splat (i32.const {FIRST_TEST_AT + 1})))
    (local.set $firstValue (v128.load8_splat (i32.const {FIRST_TEST_AT + 2})))
    (local.set $second (i32.add (local.get $at) (i32.load8_u (i32.const {SECOND_TEST_AT}))))
    (local.set $secondMask (v128.load8_splat (i32.const {SECOND_TEST_AT + 1})))
    (local.set $secondValue (v128.load8_splat (i32.const {SECOND_TEST_AT + 2})))
    (loop $next
      (local.set $block0 (v128.and
        (i8x16.eq (local.get $firstValue) (v128.or (local.get $firstMask) (v128.load offset=0 (local.get $first))))
        (i8x16.eq (local.get $secondValue) (v128.or (local.get $secondMask) (v128.load offset=0 (local.get $second))))))
      (local.set $block1 (v128.and
        (i8x16.eq (local.get $firstValue) (v128.or (local.get $firstMask) (v128.load offset=16 (local.get $first))))
        (i8x16.eq (local.get $secondValue) (v128.or (local.get $secondMask) (v128.load offset=16 (local.get $second))))))
      (local.set $block2 (v128.and
        (i8x16.eq (local.get $firstValue) (v128.or (local.get $firstMask) (v128.load offset=32 (local.get $first))))
        (i8x16.eq (local.get $secondValue) (v128.or (local.get $secondMask) (v128.load offset=32 (local.get $second))))))
      (local.set $block3 (v128.and
        (i8x16.eq (local.get $firstValue) (v128.or (local.get $firstMask) (v128.load offset=48 (local.get $first))))
        (i8x16.eq (local.get $secondValue) (v128.or (local.get $secondMask) (v128.load offset=48 (local.get $second))))))
      (if (i8x16.bitmask (v128.or
        (v128.or (local.get $block0) (local.get $block1)) (v128.or (local.get $block2) (local.get $block3)))) (then
        (i32.store16 (i32.const {CANDIDATES_AT}) (i8x16.bitmask (local.get $block0)))
        (i32.store16 (i32.const {CANDIDATES_AT + 2}) (i8x16.bitmask (local.get $block1)))
        (i32.store16 (i32.const {CANDIDATES_AT + 4}) (i8x16.bitmask (local.get $block2)))
        (i32.store16 (i32.const {CANDIDATES_AT + 6}) (i8x16.bitmask (local.get $block3)))
        (return (i32.sub (local.get $first) (i32.load8_u (i32.const {FIRST_TEST_AT}))))))
      (local.set $second (i32.add (local.get $second) (i32.const 64)))
      (br_if $next (i32.lt_u (local.tee $first (i32.add (local.get $first) (i32.const 64))) (local.get $stop))))
    (local.get $to))

  ;; The first place where the one literal starts, or $to.
  (func (export "findPair") (param $at i32) (param $to i32) (result i32)
    (local $found i32)
    (loop $next
      (local.set $at (call $skipToPair (local.get $at) (local.get $to)))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (local.set $found (call $firstVerified (local.get $at) (local.get $to)))
      (local.set $at (i32.add (local.get $at) (i32.const 64)))
      (br_if $next (i32.lt_s (local.get $found) (i32.const 0))))
    (local.get $found))

  ;; As $skipToPair, 16 bytes at a time, for places where three bytes in a row fit one bucket by both their nibbles.
  (func $skipToNibbles (param $at i32) (param $to i32) (result i32)
    (local $low0 v128) (local $high0 v128) (local $low1 v128) (local $high1 v128) (local $low2 v128) (local $high2 v128)
    (local $nibble v128) (local $bytes v128) (local $buckets v128)
    (local.set $low0 (v128.load (i32.const {NIBBLES_AT})))
    (local.set $high0 (v128.load (i32.const {NIBBLES_AT + 16})))
    (local.set $low1 (v128.load (i32.const {NIBBLES_AT + 32})))
    (local.set $high1 (v128.load (i32.const {NIBBLES_AT + 48})))
    (local.set $low2 (v128.load (i32.const {NIBBLES_AT + 64})))
    (local.set $high2 (v128.load (i32.const {NIBBLES_AT + 80})))
    (local.set $nibble (v128.load8_splat (i32.const {NIBBLE_MASK_AT})))
    (loop $next
      (local.set $bytes (v128.load (local.get $at)))
      (local.set $buckets (v128.and
        (i8x16.swizzle (local.get $low0) (v128.and (local.get $nibble) (local.get $bytes)))
        (i8x16.swizzle (local.get $high0) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4))))))
      (local.set $bytes (v128.load offset=1 (local.get $at)))
      (local.set $buckets (v128.and (local.get $buckets) (v128.and
        (i8x16.swizzle (local.get $low1) (v128.and (local.get $nibble) (local.get $bytes)))
        (i8x16.swizzle (local.get $high1) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4)))))))
      (local.set $bytes (v128.load offset=2 (local.get $at)))
      (local.set $buckets (v128.and (local.get $buckets) (v128.and
        (i8x16.swizzle (local.get $low2) (v128.and (local.get $nibble) (local.get $bytes)))
        (i8x16.swizzle (local.get $high2) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4)))))))
      (if (v128.any_true (local.get $buckets)) (then
        (i32.store (i32.const {CANDIDATES_AT}) (i8x16.bitmask (i8x16.ne (local.get $buckets) (v128.const i64x2 0 0))))
        (return (local.get $at))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $to))))
    (local.get $to))

  ;; The first place inside any of the literals, or $to.
  (func (export "findNibbles") (param $at i32) (param $to i32) (result i32)
    (local $found i32)
    (loop $next
      (local.set $at (call $skipToNibbles (local.get $at) (local.get $to)))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (local.set $found (call $firstVerified (local.get $at) (local.get $to)))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $next (i32.lt_s (local.get $found) (i32.const 0))))
    (local.get $found))

  ;; As $skipToPair, for places where four bytes in a row fit one bucket by their low nibbles. That tells less than
  ;; $skipToNibbles does, in under half the time.
  (func $skipToLowNibbles (param $at i32) (param $to i32) (result i32)
    (local $low0 v128) (local $low1 v128) (local $low2 v128) (local $low3 v128)
    (local $nibble v128) (local $first v128) (local $second v128)
    (local.set $low0 (v128.load (i32.const {NIBBLES_AT})))
    (local.set $low1 (v128.load (i32.const {NIBBLES_AT + 32})))
    (local.set $low2 (v128.load (i32.const {NIBBLES_AT + 64})))
    (local.set $low3 (v128.load (i32.const {NIBBLES_AT + 96})))
    (local.set $nibble (v128.load8_splat (i32.const {NIBBLE_MASK_AT})))
    (loop $next
      (local.set $first (v128.and
        (v128.and
          (i8x16.swizzle (local.get $low0) (v128.and (local.get $nibble) (v128.load offset=0 (local.get $at))))
          (i8x16.swizzle (local.get $low1) (v128.and (local.get $nibble) (v128.load offset=1 (local.get $at)))))
        (v128.and
          (i8x16.swizzle (local.get $low2) (v128.and (local.get $nibble) (v128.load offset=2 (local.get $at))))
          (i8x16.swizzle (local.get $low3) (v128.and (local.get $nibble) (v128.load offset=3 (local.get $at)))))))
      (local.set $second (v128.and
        (v128.and
          (i8x16.swizzle (local.get $low0) (v128.and (local.get $nibble) (v128.load offset=16 (local.get $at))))
          (i8x16.swizzle (local.get $low1) (v128.and (local.get $nibble) (v128.load offset=17 (local.get $at)))))
        (v128.and
          (i8x16.swizzle (local.get $low2) (v128.and (local.get $nibble) (v128.load offset=18 (local.get $at))))
          (i8x16.swizzle (local.get $low3) (v128.and (local.get $nibble) (v128.load offset=19 (local.get $at)))))))
      (if (v128.any_true (v128.or (local.get $first) (local.get $second))) (then
        (i32.store16 (i32.const {CANDIDATES_AT}) (i8x16.bitmask (i8x16.ne (local.get $first) (v128.const i64x2 0 0))))
        (i32.store16 (i32.const {CANDIDATES_AT + 2}) (i8x16.bitmask (i8x16.ne (local.get $second) (v128.const i64x2 0 0))))
        (return (local.get $at))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 32))) (local.get $to))))
    (local.get $to))

  ;; The first place inside any of the literals, or $to.
  (func (export "findLowNibbles") (param $at i32) (param $to i32) (result i32)
    (local $found i32)
    (loop $next
      (local.set $at (call $skipToLowNibbles (local.get $at) (local.get $to)))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (local.set $found (call $firstVerified (local.get $at) (local.get $to)))
      (local.set $at (i32.add (local.get $at) (i32.const 32)))
      (br_if $next (i32.lt_s (local.get $found) (i32.const 0))))
    (local.get $found))

  ;; Runs a DFA from four places at once, for $length bytes or until a lane meets a cell of 0.
  (func (export "runLanes") (param $a i32) (param $b i32) (param $c i32) (param $d i32) (param $length i32) (result i32)
    (local $rowA i32) (local $rowB i32) (local $rowC i32) (local $rowD i32) (local $next i32) (local $step i32)
    (local.set $rowA (i32.load (i32.const {LANE_ROWS_AT})))
    (local.set $rowB (i32.load (i32.const {LANE_ROWS_AT + 4})))
    (local.set $rowC (i32.load (i32.const {LANE_ROWS_AT + 8})))
    (local.set $rowD (i32.load (i32.const {LANE_ROWS_AT + 12})))
    ;; The result is four times the whole rounds, plus the lanes that took a byte in the unfinished one.
    (local.set $next (block $stop (result i32)
      (loop $round
        (drop (br_if $stop (i32.const 0) (i32.eqz (local.tee $next (i32.load (i32.add (local.get $rowA)
          (i32.load offset={LANE_COLUMNS_AT}
            (i32.shl (i32.load8_u (i32.add (local.get $a) (local.get $step))) (i32.const 2)))))))))
        (local.set $rowA (local.get $next))
        (drop (br_if $stop (i32.const 1) (i32.eqz (local.tee $next (i32.load (i32.add (local.get $rowB)
          (i32.load offset={LANE_COLUMNS_AT}
            (i32.shl (i32.load8_u (i32.add (local.get $b) (local.get $step))) (i32.const 2)))))))))
        (local.set $rowB (local.get $next))
        (drop (br_if $stop (i32.const 2) (i32.eqz (local.tee $next (i32.load (i32.add (local.get $rowC)
          (i32.load offset={LANE_COLUMNS_AT}
            (i32.shl (i32.load8_u (i32.add (local.get $c) (local.get $step))) (i32.const 2)))))))))
        (local.set $rowC (local.get $next))
        (drop (br_if $stop (i32.const 3) (i32.eqz (local.tee $next (i32.load (i32.add (local.get $rowD)
          (i32.load offset={LANE_COLUMNS_AT}
            (i32.shl (i32.load8_u (i32.add (local.get $d) (local.get $step))) (i32.const 2)))))))))
        (local.set $rowD (local.get $next))
        (br_if $round (i32.lt_u (local.tee $step (i32.add (local.get $step) (i32.const 1))) (local.get $length))))
      (i32.const 0)))
    (i32.store (i32.const {LANE_ROWS_AT}) (local.get $rowA))
    (i32.store (i32.const {LANE_ROWS_AT + 4}) (local.get $rowB))
    (i32.store (i32.const {LANE_ROWS_AT + 8}) (local.get $rowC))
    (i32.store (i32.const {LANE_ROWS_AT + 12}) (local.get $rowD))
    (i32.or (i32.shl (local.get $step) (i32.const 2)) (local.get $next)))

  ;; Fills $mask + 1 bytes at GRAM_BITS_AT with 0, and with all ones where a gram of the text hashes to. A byte is
  ;; quicker to set than a bit, since it need not be read first. A gram that grams.ts leaves out hashes to 0.
  ;; It takes in up to 19 bytes past $to, which can only set more.
  (func (export "markGrams") (param $at i32) (param $to i32) (param $mask i32)
    (local $head v128) (local $tail v128) (local $places v128) (local $end i32)
    (local $masks v128) (local $cases v128) (local $ofHead v128) (local $ofTail v128) (local $zeros v128)
    (local $leastHead v128) (local $leastTail v128)
    (memory.fill (i32.const {GRAM_BITS_AT}) (i32.const 0) (i32.add (local.get $mask) (i32.const 1)))
    (local.set $masks (i32x4.splat (local.get $mask)))
    (local.set $cases (i32x4.splat (i32.const {GRAM_CASE_BITS})))
    (local.set $ofHead (i32x4.splat (i32.const {GRAM_HEAD_MULTIPLIER})))
    (local.set $ofTail (i32x4.splat (i32.const {GRAM_TAIL_MULTIPLIER})))
    (local.set $leastHead (i32x4.splat (i32.const 0x21202121)))
    (local.set $leastTail (i32x4.splat (i32.const 0x21000000)))
    ;; Four rounds, a byte apart, take sixteen grams in a row.
    (loop $blocks (if (i32.lt_u (local.get $at) (local.get $to)) (then
      (local.set $end (i32.add (local.get $at) (i32.const 4)))
      (loop $next
        (local.set $head (v128.load (local.get $at)))
        (local.set $tail (v128.load offset=1 (local.get $at)))
        (local.set $places (v128.and
          (i32x4.eq (local.get $zeros) (v128.or
            (i8x16.sub_sat_u (local.get $leastHead) (local.get $head))
            (i8x16.sub_sat_u (local.get $leastTail) (local.get $tail))))
          (v128.and (local.get $masks) (i32x4.shr_u (i32x4.add
            (i32x4.mul (v128.or (local.get $head) (local.get $cases)) (local.get $ofHead))
            (i32x4.mul (v128.or (local.get $tail) (local.get $cases)) (local.get $ofTail)))
            (i32.const {GRAM_HASH_SHIFT})))))
        (i32.store8 offset={GRAM_BITS_AT} (i32x4.extract_lane 0 (local.get $places)) (i32.const -1))
        (i32.store8 offset={GRAM_BITS_AT} (i32x4.extract_lane 1 (local.get $places)) (i32.const -1))
        (i32.store8 offset={GRAM_BITS_AT} (i32x4.extract_lane 2 (local.get $places)) (i32.const -1))
        (i32.store8 offset={GRAM_BITS_AT} (i32x4.extract_lane 3 (local.get $places)) (i32.const -1))
        (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $end))))
      (local.set $at (i32.add (local.get $at) (i32.const 12)))
      (br $blocks)))))

  ;; Turns those bytes into a bit each, in place, and gives how many are set. $length is a multiple of 32.
  (func (export "packGrams") (param $length i32) (result i32)
    (local $at i32) (local $bits i32) (local $total i32)
    (loop $next
      (local.set $bits (i32.or (i8x16.bitmask (v128.load offset={GRAM_BITS_AT} (local.get $at))) (i32.shl
        (i8x16.bitmask (v128.load offset={GRAM_BITS_AT} (i32.add (local.get $at) (i32.const 16)))) (i32.const 16))))
      (i32.store offset={GRAM_BITS_AT} (i32.shr_u (local.get $at) (i32.const 3)) (local.get $bits))
      (local.set $total (i32.add (local.get $total) (i32.popcnt (local.get $bits))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 32))) (local.get $length))))
    (local.get $total))

  ;; The first place of $byte, or $to.
  (func (export "findByte") (param $at i32) (param $to i32) (param $byte i32) (result i32)
    (local $wanted v128) (local $bits i32)
    (local.set $wanted (i8x16.splat (local.get $byte)))
    (loop $next
      (local.set $bits (i8x16.bitmask (i8x16.eq (local.get $wanted) (v128.load (local.get $at)))))
      (if (local.get $bits) (then
        (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $bits))))
        (return (select (local.get $at) (local.get $to) (i32.lt_u (local.get $at) (local.get $to))))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $to))))
    (local.get $to))

  ;; The place after the last LF before $at, or $floor.
  (func (export "lineStart") (param $floor i32) (param $at i32) (result i32)
    (local $newline v128) (local $bits i32)
    (local.set $newline (i8x16.splat (i32.const 10)))
    (loop $next
      (local.set $at (i32.sub (local.get $at) (i32.const 16)))
      (local.set $bits (i8x16.bitmask (i8x16.eq (local.get $newline) (v128.load (local.get $at)))))
      (if (local.get $bits) (then
        (local.set $at (i32.add (local.get $at) (i32.sub (i32.const 32) (i32.clz (local.get $bits)))))
        (return (select (local.get $at) (local.get $floor) (i32.gt_u (local.get $at) (local.get $floor))))))
      (br_if $next (i32.gt_u (local.get $at) (local.get $floor))))
    (local.get $floor))

  (func $sumBytes (param $counts v128) (result i32)
    (local.set $counts (i32x4.extadd_pairwise_i16x8_u (i16x8.extadd_pairwise_i8x16_u (local.get $counts))))
    (i32.add
      (i32.add (i32x4.extract_lane 0 (local.get $counts)) (i32x4.extract_lane 1 (local.get $counts)))
      (i32.add (i32x4.extract_lane 2 (local.get $counts)) (i32x4.extract_lane 3 (local.get $counts)))))

  ;; How many LFs there are. Each lane counts in a byte, so the lanes are summed before one can overflow.
  (func (export "countLines") (param $at i32) (param $to i32) (result i32)
    (local $newline v128) (local $counts v128) (local $total i32) (local $stop i32)
    (local.set $newline (i8x16.splat (i32.const 10)))
    (block $few
      (loop $round
        (local.set $stop (i32.and (i32.sub (local.get $to) (local.get $at)) (i32.const -64)))
        (br_if $few (i32.le_s (local.get $stop) (i32.const 0)))
        (local.set $stop (i32.add (local.get $at)
          (select (local.get $stop) (i32.const 4032) (i32.lt_u (local.get $stop) (i32.const 4032)))))
        (local.set $counts (v128.const i64x2 0 0))
        (loop $next
          (local.set $counts (i8x16.sub (local.get $counts) (i8x16.add
            (i8x16.add
              (i8x16.eq (local.get $newline) (v128.load (local.get $at)))
              (i8x16.eq (local.get $newline) (v128.load offset=16 (local.get $at))))
            (i8x16.add
              (i8x16.eq (local.get $newline) (v128.load offset=32 (local.get $at)))
              (i8x16.eq (local.get $newline) (v128.load offset=48 (local.get $at)))))))
          (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $stop))))
        (local.set $total (i32.add (local.get $total) (call $sumBytes (local.get $counts))))
        (br $round)))
    (block $done
      (loop $next
        (br_if $done (i32.le_s (local.tee $stop (i32.sub (local.get $to) (local.get $at))) (i32.const 0)))
        (local.set $total (i32.add (local.get $total) (i32.popcnt (i32.and
          (i8x16.bitmask (i8x16.eq (local.get $newline) (v128.load (local.get $at))))
          (i32.wrap_i64 (i64.sub (i64.shl (i64.const 1) (i64.extend_i32_u (local.get $stop))) (i64.const 1)))))))
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br $next)))
    (local.get $total))

  ;; How many control bytes there are: below space but not tab to CR, or DEL.
  (func (export "countControls") (param $at i32) (param $to i32) (result i32)
    (local $bytes v128) (local $bits i32) (local $left i32) (local $total i32)
    (local $belowSpace v128) (local $tab v128) (local $crMinusTab v128) (local $delete v128)
    (local.set $belowSpace (i8x16.splat (i32.const 31)))
    (local.set $tab (i8x16.splat (i32.const 9)))
    (local.set $crMinusTab (i8x16.splat (i32.const 4)))
    (local.set $delete (i8x16.splat (i32.const 127)))
    (block $done
      (loop $next
        (br_if $done (i32.le_s (local.tee $left (i32.sub (local.get $to) (local.get $at))) (i32.const 0)))
        (local.set $bytes (v128.load (local.get $at)))
        (local.set $bits (i8x16.bitmask (v128.or
          (i8x16.eq (local.get $bytes) (local.get $delete))
          (v128.andnot
            (i8x16.le_u (local.get $bytes) (local.get $belowSpace))
            (i8x16.le_u (i8x16.sub (local.get $bytes) (local.get $tab)) (local.get $crMinusTab))))))
        (if (i32.lt_u (local.get $left) (i32.const 16)) (then
          (local.set $bits (i32.and (local.get $bits) (i32.sub (i32.shl (i32.const 1) (local.get $left)) (i32.const 1))))))
        (local.set $total (i32.add (local.get $total) (i32.popcnt (local.get $bits))))
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br $next)))
    (local.get $total)))
