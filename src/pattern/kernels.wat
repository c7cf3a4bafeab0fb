;; The SIMD loops. `deno task generate` compiles this file into kernels.generated.ts.
;;
;; A name in braces, with or without an added number, stands for that constant of kernel_layout.ts, which describes the
;; memory. Loops read up to PADDING_BYTES past either end of their range. The lines between `repeat for N in` and `end`
;; are written once for each number. SWIZZLE is a swizzle whose indexes are all below 16, so that it may be relaxed.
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

  ;; The first of the places that $candidates has a bit for, from $base on, that verifies or is not before $to; or -1.
  (func $firstVerified (param $base i32) (param $candidates i32) (param $to i32) (result i32)
    (local $at i32)
    (loop $next (if (local.get $candidates) (then
      (local.set $at (i32.add (local.get $base) (i32.ctz (local.get $candidates))))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (if (call $verify (local.get $at)) (then (return (local.get $at))))
      (local.set $candidates (i32.and (local.get $candidates) (i32.sub (local.get $candidates) (i32.const 1))))
      (br $next))))
    (i32.const -1))

  ;; Moves 128 bytes at a time to the first block in which both byte tests pass somewhere. A skip makes no call and sets
  ;; no vector in its loop, since the executable's compiler would write each to memory, at twice the time.
  (func $skipToPair (param $at i32) (param $to i32) (result i32)
    (local $first i32) (local $second i32) (local $stop i32) (local $none v128)
    (local $firstMask v128) (local $firstValue v128) (local $secondMask v128) (local $secondValue v128)
    (local.set $first (i32.add (local.get $at) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $stop (i32.add (local.get $to) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $firstMask (v128.load (i32.const {TEST_VECTORS_AT})))
    (local.set $firstValue (v128.load (i32.const {TEST_VECTORS_AT + 16})))
    (local.set $second (i32.add (local.get $at) (i32.load8_u (i32.const {SECOND_TEST_AT}))))
    (local.set $secondMask (v128.load (i32.const {TEST_VECTORS_AT + 32})))
    (local.set $secondValue (v128.load (i32.const {TEST_VECTORS_AT + 48})))
    (block $found (loop $next
      (local.get $none)
      ;; repeat for N in 0 16 32 48 64 80 96 112
      (v128.or (v128.and
        (i8x16.eq (local.get $firstValue) (v128.or (local.get $firstMask) (v128.load offset={N} (local.get $first))))
        (i8x16.eq (local.get $secondValue) (v128.or (local.get $secondMask) (v128.load offset={N} (local.get $second))))))
      ;; end
      (br_if $found (v128.any_true))
      (local.set $second (i32.add (local.get $second) (i32.const 128)))
      (br_if $next (i32.lt_u (local.tee $first (i32.add (local.get $first) (i32.const 128))) (local.get $stop)))))
    (i32.sub (local.get $first) (i32.load8_u (i32.const {FIRST_TEST_AT}))))

  ;; As $skipToPair, where both masks are 0. That spares a third of the work.
  (func $skipToExactPair (param $at i32) (param $to i32) (result i32)
    (local $first i32) (local $second i32) (local $stop i32) (local $none v128)
    (local $firstValue v128) (local $secondValue v128)
    (local.set $first (i32.add (local.get $at) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $stop (i32.add (local.get $to) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $firstValue (v128.load (i32.const {TEST_VECTORS_AT + 16})))
    (local.set $second (i32.add (local.get $at) (i32.load8_u (i32.const {SECOND_TEST_AT}))))
    (local.set $secondValue (v128.load (i32.const {TEST_VECTORS_AT + 48})))
    (block $found (loop $next
      (local.get $none)
      ;; repeat for N in 0 16 32 48 64 80 96 112
      (v128.or (v128.and
        (i8x16.eq (local.get $firstValue) (v128.load offset={N} (local.get $first)))
        (i8x16.eq (local.get $secondValue) (v128.load offset={N} (local.get $second)))))
      ;; end
      (br_if $found (v128.any_true))
      (local.set $second (i32.add (local.get $second) (i32.const 128)))
      (br_if $next (i32.lt_u (local.tee $first (i32.add (local.get $first) (i32.const 128))) (local.get $stop)))))
    (i32.sub (local.get $first) (i32.load8_u (i32.const {FIRST_TEST_AT}))))

  ;; A bit for each of 32 places at which both byte tests pass.
  (func $pairsAt (param $at i32) (result i32)
    (local $first i32) (local $second i32)
    (local.set $first (i32.add (local.get $at) (i32.load8_u (i32.const {FIRST_TEST_AT}))))
    (local.set $second (i32.add (local.get $at) (i32.load8_u (i32.const {SECOND_TEST_AT}))))
    (i32.const 0)
    ;; repeat for N in 0 16
    (i32.or (i32.shl (i8x16.bitmask (v128.and
      (i8x16.eq (v128.load (i32.const {TEST_VECTORS_AT + 16}))
        (v128.or (v128.load (i32.const {TEST_VECTORS_AT})) (v128.load offset={N} (local.get $first))))
      (i8x16.eq (v128.load (i32.const {TEST_VECTORS_AT + 48}))
        (v128.or (v128.load (i32.const {TEST_VECTORS_AT + 32})) (v128.load offset={N} (local.get $second))))))
      (i32.const {N})))
    ;; end
  )

  ;; The first place where a literal starts, or $to. It tests the bytes at $at before it skips, as matches may be dense.
  (func (export "findPair") (param $at i32) (param $to i32) (result i32)
    (local $found i32) (local $blockEnd i32)
    (loop $next
      (if (local.tee $found (call $pairsAt (local.get $at))) (then
        (local.set $found (call $firstVerified (local.get $at) (local.get $found) (local.get $to)))
        (if (i32.ge_s (local.get $found) (i32.const 0)) (then (return (local.get $found))))))
      (if (i32.ge_u (local.tee $at (i32.add (local.get $at) (i32.const 32))) (local.get $to)) (then (return (local.get $to))))
      (br_if $next (i32.lt_u (local.get $at) (local.get $blockEnd)))
      (local.set $at (if (result i32)
        (i32.or (i32.load8_u (i32.const {FIRST_TEST_AT + 1})) (i32.load8_u (i32.const {SECOND_TEST_AT + 1})))
        (then (call $skipToPair (local.get $at) (local.get $to)))
        (else (call $skipToExactPair (local.get $at) (local.get $to)))))
      (local.set $blockEnd (i32.add (local.get $at) (i32.const 128)))
      (br_if $next (i32.lt_u (local.get $at) (local.get $to))))
    (local.get $to))

  ;; Moves 16 bytes at a time to the first places where three bytes in a row fit one bucket by both their nibbles, and
  ;; leaves those at CANDIDATES_AT.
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
        ({SWIZZLE} (local.get $low0) (v128.and (local.get $nibble) (local.get $bytes)))
        ({SWIZZLE} (local.get $high0) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4))))))
      (local.set $bytes (v128.load offset=1 (local.get $at)))
      (local.set $buckets (v128.and (local.get $buckets) (v128.and
        ({SWIZZLE} (local.get $low1) (v128.and (local.get $nibble) (local.get $bytes)))
        ({SWIZZLE} (local.get $high1) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4)))))))
      (local.set $bytes (v128.load offset=2 (local.get $at)))
      (local.set $buckets (v128.and (local.get $buckets) (v128.and
        ({SWIZZLE} (local.get $low2) (v128.and (local.get $nibble) (local.get $bytes)))
        ({SWIZZLE} (local.get $high2) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4)))))))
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
      (local.set $found (call $firstVerified (local.get $at) (i32.load (i32.const {CANDIDATES_AT})) (local.get $to)))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $next (i32.lt_s (local.get $found) (i32.const 0))))
    (local.get $found))

  ;; As $skipToNibbles, 32 bytes at a time, for four bytes in a row by their low nibbles alone. That tells less,
  ;; in under half the time.
  (func $skipToLowNibbles (param $at i32) (param $to i32) (result i32)
    (local $low0 v128) (local $low1 v128) (local $low2 v128) (local $low3 v128)
    (local $nibble v128) (local $none v128)
    (local.set $low0 (v128.load (i32.const {NIBBLES_AT})))
    (local.set $low1 (v128.load (i32.const {NIBBLES_AT + 32})))
    (local.set $low2 (v128.load (i32.const {NIBBLES_AT + 64})))
    (local.set $low3 (v128.load (i32.const {NIBBLES_AT + 96})))
    (local.set $nibble (v128.load8_splat (i32.const {NIBBLE_MASK_AT})))
    (loop $next
      (local.get $none)
      ;; repeat for N in 0 16
      (v128.or (v128.and
        (v128.and
          ({SWIZZLE} (local.get $low0) (v128.and (local.get $nibble) (v128.load offset={N} (local.get $at))))
          ({SWIZZLE} (local.get $low1) (v128.and (local.get $nibble) (v128.load offset={N + 1} (local.get $at)))))
        (v128.and
          ({SWIZZLE} (local.get $low2) (v128.and (local.get $nibble) (v128.load offset={N + 2} (local.get $at))))
          ({SWIZZLE} (local.get $low3) (v128.and (local.get $nibble) (v128.load offset={N + 3} (local.get $at)))))))
      ;; end
      (if (v128.any_true) (then
        ;; repeat for N in 0 16
        (i32.store16 offset={CANDIDATES_AT} (i32.shr_u (i32.const {N}) (i32.const 3)) (i8x16.bitmask (i8x16.ne (local.get $none) (v128.and
          (v128.and
            ({SWIZZLE} (local.get $low0) (v128.and (local.get $nibble) (v128.load offset={N} (local.get $at))))
            ({SWIZZLE} (local.get $low1) (v128.and (local.get $nibble) (v128.load offset={N + 1} (local.get $at)))))
          (v128.and
            ({SWIZZLE} (local.get $low2) (v128.and (local.get $nibble) (v128.load offset={N + 2} (local.get $at))))
            ({SWIZZLE} (local.get $low3) (v128.and (local.get $nibble) (v128.load offset={N + 3} (local.get $at)))))))))
        ;; end
        (return (local.get $at))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 32))) (local.get $to))))
    (local.get $to))

  ;; The first place inside any of the literals, or $to.
  (func (export "findLowNibbles") (param $at i32) (param $to i32) (result i32)
    (local $found i32)
    (loop $next
      (local.set $at (call $skipToLowNibbles (local.get $at) (local.get $to)))
      (if (i32.ge_u (local.get $at) (local.get $to)) (then (return (local.get $to))))
      (local.set $found (call $firstVerified (local.get $at) (i32.load (i32.const {CANDIDATES_AT})) (local.get $to)))
      (local.set $at (i32.add (local.get $at) (i32.const 32)))
      (br_if $next (i32.lt_s (local.get $found) (i32.const 0))))
    (local.get $found))

  ;; Whether the hash of the bytes from $at on is that of a word.
  (func $isWord (param $at i32) (result i32)
    (local $lengths i32) (local $hash i32) (local $slot i32) (local $stored i32)
    (local.set $lengths (i32.load offset={WORD_LENGTHS_AT} (i32.shl (i32.shr_u
      (i32.mul (i32.or (i32.load (local.get $at)) (i32.const {QUAD_CASE_BITS})) (i32.const {WORD_HASH_MULTIPLIER}))
      (i32.const 19)) (i32.const 2))))
    (loop $next
      (local.set $hash (i32.mul (i32.const {WORD_HASH_MULTIPLIER}) (i32.add (local.get $hash)
        (i32.or (i32.load8_u (local.get $at)) (i32.load8_u (i32.const {WORD_CASE_BIT_AT}))))))
      (if (i32.and (local.get $lengths) (i32.const 1)) (then
        (local.set $slot (i32.shr_u (local.get $hash) (i32.const 17)))
        (loop $probe
          (local.set $stored (i32.load offset={WORD_HASHES_AT} (i32.shl (local.get $slot) (i32.const 2))))
          (if (i32.eq (local.get $stored) (i32.or (local.get $hash) (i32.const 1))) (then (return (i32.const 1))))
          (local.set $slot (i32.and (i32.add (local.get $slot) (i32.const 1)) (i32.const 0x7fff)))
          (br_if $probe (local.get $stored)))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $next (local.tee $lengths (i32.shr_u (local.get $lengths) (i32.const 1)))))
    (i32.const 0))

  ;; A place in the first word that starts before $to, or $to. $places has a bit for each place in a head up to which
  ;; the last quads fit, as in the shift-and algorithm.
  (func (export "findWords") (param $at i32) (param $to i32) (result i32)
    (local $stride i32) (local $first i32) (local $last i32) (local $stop i32)
    (local $places i32) (local $ended i32) (local $bit i32) (local $start i32)
    (local.set $stride (i32.load8_u (i32.const {QUAD_STRIDE_AT})))
    (local.set $first (i32.load16_u (i32.const {FIRST_PLACES_AT})))
    (local.set $last (i32.load16_u (i32.const {LAST_PLACES_AT})))
    (local.set $stop (i32.add (local.get $to) (i32.const 7)))
    (local.set $at (i32.sub (local.get $at) (i32.const 1)))
    (loop $resume
      (loop $next
        (if (i32.ge_u (local.tee $at (i32.add (local.get $at) (local.get $stride))) (local.get $stop))
          (then (return (local.get $to))))
        (local.set $places (i32.and
          (i32.or (i32.shl (local.get $places) (local.get $stride)) (local.get $first))
          (i32.load16_u offset={QUAD_PLACES_AT} (i32.shl (i32.shr_u
            (i32.mul (i32.or (i32.load (local.get $at)) (i32.const {QUAD_CASE_BITS})) (i32.const {WORD_HASH_MULTIPLIER}))
            (i32.const 17)) (i32.const 1)))))
        (br_if $next (i32.eqz (i32.and (local.get $places) (local.get $last)))))
      (local.set $ended (i32.and (local.get $places) (local.get $last)))
      (loop $each
        ;; Counted from 1, a bit's number is its head's size, a power of two, plus its place in the head.
        (local.set $bit (i32.add (i32.ctz (local.get $ended)) (i32.const 1)))
        (local.set $start (i32.sub (local.get $at)
          (i32.sub (local.get $bit) (i32.shr_u (i32.const 0x80000000) (i32.clz (local.get $bit))))))
        (if (i32.lt_u (local.get $start) (local.get $to)) (then
          (if (call $isWord (local.get $start)) (then (return (local.get $start))))))
        (br_if $each (local.tee $ended (i32.and (local.get $ended) (i32.sub (local.get $ended) (i32.const 1))))))
      (br $resume))
    (unreachable))

  ;; The start of the first run that is long enough, or $to. $others has a bit for each of 64 bytes that ends a run.
  (func (export "findRun") (param $at i32) (param $to i32) (result i32)
    (local $byLow v128) (local $byHigh v128) (local $high v128) (local $nibble v128) (local $zero v128)
    (local $bytes v128) (local $others i64) (local $spread i64) (local $start i32)
    (local.set $byLow (v128.load (i32.const {RUN_NIBBLES_AT})))
    (local.set $byHigh (v128.load (i32.const {RUN_NIBBLES_AT + 16})))
    (local.set $high (v128.load8_splat (i32.const {RUN_HIGH_AT})))
    (local.set $nibble (v128.load8_splat (i32.const {NIBBLE_MASK_AT})))
    (local.set $zero (v128.load8_splat (i32.const {RUN_HIGH_AT + 1})))
    (local.set $start (local.get $at))
    (block $found
      (loop $next
        (local.set $others (i64.const 0))
        ;; repeat for N in 0 16 32 48
        (local.set $bytes (v128.load offset={N} (local.get $at)))
        (local.set $others (i64.or (local.get $others) (i64.shl (i64.extend_i32_u (i8x16.bitmask
          (i8x16.eq (local.get $zero) (v128.or (v128.and (local.get $bytes) (local.get $high)) (v128.and
            ({SWIZZLE} (local.get $byLow) (v128.and (local.get $nibble) (local.get $bytes)))
            ({SWIZZLE} (local.get $byHigh)
              (v128.and (local.get $nibble) (i16x8.shr_u (local.get $bytes) (i32.const 4))))))))) (i64.const {N}))))
        ;; end
        (br_if $found (i32.ge_u
          (i32.sub (i32.add (local.get $at) (i32.wrap_i64 (i64.ctz (local.get $others)))) (local.get $start))
          (i32.load (i32.const {RUN_LENGTH_AT}))))
        ;; A bit of $spread stays set where a whole run starts within these bytes.
        (local.set $spread (i64.xor (local.get $others) (i64.const -1)))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT})))))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT + 1})))))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT + 2})))))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT + 3})))))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT + 4})))))
        (local.set $spread (i64.and (local.get $spread)
          (i64.shr_u (local.get $spread) (i64.load8_u (i32.const {RUN_SHIFTS_AT + 5})))))
        (if (i64.ne (local.get $spread) (i64.const 0)) (then
          (if (i32.lt_u (i32.load (i32.const {RUN_LENGTH_AT})) (i32.const 64)) (then
            (local.set $start (i32.add (local.get $at) (i32.wrap_i64 (i64.ctz (local.get $spread)))))
            (br $found)))))
        (local.set $at (i32.add (local.get $at) (i32.const 64)))
        (local.set $start (select (local.get $start)
          (i32.sub (local.get $at) (i32.wrap_i64 (i64.clz (local.get $others)))) (i64.eqz (local.get $others))))
        (br_if $next (i32.lt_u (local.get $at) (local.get $to))))
      (return (local.get $to)))
    (select (local.get $start) (local.get $to) (i32.lt_u (local.get $start) (local.get $to))))

  ;; Lists the places before $to where a part of a name may start, and three bytes fit one bucket by their nibbles.
  ;; Returns how many. A part does not start at a small letter after a letter, or at a capital amid capitals. Adding
  ;; $small or $capital to a byte moves those letters to the lowest signed values, which are below $letters.
  (func (export "markParts") (param $at i32) (param $to i32) (result i32)
    (local $before i32) (local $out i32) (local $places i32) (local $newlines i32) (local $bit i32)
    (local $lineBlock i32) (local $lineBits i32)
    (local $nibble v128) (local $newline v128) (local $none v128) (local $small v128) (local $capital v128)
    (local $letters v128) (local $last v128) (local $byte0 v128) (local $byte1 v128) (local $byte2 v128)
    (local $low0 v128) (local $low1 v128) (local $low2 v128) (local $high0 v128) (local $high1 v128) (local $high2 v128)
    (local.set $nibble (i8x16.splat (i32.const 15)))
    (local.set $newline (i8x16.splat (i32.const 10)))
    (local.set $small (i8x16.splat (i32.const 0x1f)))
    (local.set $capital (i8x16.splat (i32.const 0x3f)))
    (local.set $letters (i8x16.splat (i32.const -102)))
    ;; repeat for N in 0 1 2
    (local.set $low{N} (v128.load offset={PART_NIBBLES_AT} (i32.mul (i32.const {N}) (i32.const 32))))
    (local.set $high{N} (v128.load offset={PART_NIBBLES_AT + 16} (i32.mul (i32.const {N}) (i32.const 32))))
    ;; end
    ;; The line is kept as the last block with an LF and its bits, since the executable's `clz` branches on 0.
    (local.set $lineBlock (i32.sub (i32.load (i32.const {PART_LINE_AT})) (i32.const 2)))
    (local.set $lineBits (i32.const 1))
    (local.set $before (i32.sub (local.get $at) (i32.const 1)))
    (loop $next
      (local.set $last (v128.load (local.get $before)))
      ;; repeat for N in 0 1 2
      (v128.and
        ({SWIZZLE} (local.get $low{N})
          (v128.and (local.get $nibble) (local.tee $byte{N} (v128.load offset={N + 1} (local.get $before)))))
        ({SWIZZLE} (local.get $high{N}) (v128.and (local.get $nibble) (i16x8.shr_u (local.get $byte{N}) (i32.const 4)))))
      ;; end
      (i8x16.eq (v128.and (v128.and)) (local.get $none))
      (v128.or (v128.bitselect
        (v128.or (i8x16.lt_s (i8x16.add (local.get $last) (local.get $small)) (local.get $letters))
          (i8x16.lt_s (i8x16.add (local.get $last) (local.get $capital)) (local.get $letters)))
        (v128.andnot
          (v128.and (i8x16.lt_s (i8x16.add (local.get $byte0) (local.get $capital)) (local.get $letters))
            (i8x16.lt_s (i8x16.add (local.get $last) (local.get $capital)) (local.get $letters)))
          (i8x16.lt_s (i8x16.add (local.get $byte1) (local.get $small)) (local.get $letters)))
        (i8x16.lt_s (i8x16.add (local.get $byte0) (local.get $small)) (local.get $letters))))
      (local.set $places (i32.xor (i8x16.bitmask) (i32.const 0xffff)))
      (local.set $newlines (i8x16.bitmask (i8x16.eq (local.get $newline) (local.get $byte0))))
      (block $done (loop $each
        (br_if $done (i32.eqz (local.get $places)))
        (local.set $at (i32.add (i32.add (local.get $before) (i32.const 1)) (i32.ctz (local.get $places))))
        (br_if $done (i32.ge_u (local.get $at) (local.get $to)))
        ;; The LFs before the place are those of the bits below its own.
        (local.set $bit (i32.and (local.get $newlines) (i32.xor (local.get $places) (i32.sub (local.get $places) (i32.const 1)))))
        (i32.store offset={PARTS_AT} (local.get $out) (local.get $at))
        (i32.store offset={PARTS_AT + 4} (local.get $out) (i32.sub
          (i32.add (select (local.get $before) (local.get $lineBlock) (local.get $bit)) (i32.const 33))
          (i32.clz (select (local.get $bit) (local.get $lineBits) (local.get $bit)))))
        (local.set $out (i32.add (local.get $out) (i32.const 8)))
        (local.set $places (i32.and (local.get $places) (i32.sub (local.get $places) (i32.const 1))))
        (br $each)))
      (local.set $lineBlock (select (local.get $before) (local.get $lineBlock) (local.get $newlines)))
      (local.set $lineBits (select (local.get $newlines) (local.get $lineBits) (local.get $newlines)))
      (br_if $next (i32.lt_u (i32.add (local.tee $before (i32.add (local.get $before) (i32.const 16))) (i32.const 1)) (local.get $to))))
    (i32.store (i32.const {PART_LINE_AT})
      (i32.sub (i32.add (local.get $lineBlock) (i32.const 33)) (i32.clz (local.get $lineBits))))
    (i32.shr_u (local.get $out) (i32.const 3)))

  ;; Runs a DFA from four places at once, for $length bytes or until a lane meets a cell that stops it. The result is four
  ;; times the whole rounds, plus the lanes that took a byte in the unfinished one.
  (func (export "runLanes") (param $a i32) (param $b i32) (param $c i32) (param $d i32) (param $length i32) (result i32)
    (local $rowA i32) (local $rowB i32) (local $rowC i32) (local $rowD i32) (local $next i32) (local $step i32)
    (local $nextA i32) (local $nextB i32) (local $nextC i32) (local $nextD i32)
    (local.set $rowA (i32.load (i32.const {LANE_ROWS_AT})))
    (local.set $rowB (i32.load (i32.const {LANE_ROWS_AT + 4})))
    (local.set $rowC (i32.load (i32.const {LANE_ROWS_AT + 8})))
    (local.set $rowD (i32.load (i32.const {LANE_ROWS_AT + 12})))
    ;; Eight rounds go with no test, since a lane that has stopped stays so. They are then done again one by one.
    (block $near
      (loop $eight
        (br_if $near (i32.gt_u (i32.add (local.get $step) (i32.const 8)) (local.get $length)))
        (local.get $rowA)
        ;; repeat for N in 0 1 2 3 4 5 6 7
        (i32.load (i32.add (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u offset={N} (local.get $a)) (i32.const 2)))))
        ;; end
        (br_if $near (i32.eq (local.tee $nextA) (i32.const {LANE_STOP_AT})))
        (local.get $rowB)
        ;; repeat for N in 0 1 2 3 4 5 6 7
        (i32.load (i32.add (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u offset={N} (local.get $b)) (i32.const 2)))))
        ;; end
        (br_if $near (i32.eq (local.tee $nextB) (i32.const {LANE_STOP_AT})))
        (local.get $rowC)
        ;; repeat for N in 0 1 2 3 4 5 6 7
        (i32.load (i32.add (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u offset={N} (local.get $c)) (i32.const 2)))))
        ;; end
        (br_if $near (i32.eq (local.tee $nextC) (i32.const {LANE_STOP_AT})))
        (local.get $rowD)
        ;; repeat for N in 0 1 2 3 4 5 6 7
        (i32.load (i32.add (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u offset={N} (local.get $d)) (i32.const 2)))))
        ;; end
        (br_if $near (i32.eq (local.tee $nextD) (i32.const {LANE_STOP_AT})))
        (local.set $rowA (local.get $nextA))
        (local.set $a (i32.add (local.get $a) (i32.const 8)))
        (local.set $rowB (local.get $nextB))
        (local.set $b (i32.add (local.get $b) (i32.const 8)))
        (local.set $rowC (local.get $nextC))
        (local.set $c (i32.add (local.get $c) (i32.const 8)))
        (local.set $rowD (local.get $nextD))
        (local.set $d (i32.add (local.get $d) (i32.const 8)))
        (local.set $step (i32.add (local.get $step) (i32.const 8)))
        (br $eight)))
    (local.set $next (block $stop (result i32)
      (loop $round (if (i32.lt_u (local.get $step) (local.get $length)) (then
        (drop (br_if $stop (i32.const 0) (i32.eq (i32.const {LANE_STOP_AT}) (local.tee $next (i32.load (i32.add (local.get $rowA)
          (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u (local.get $a)) (i32.const 2)))))))))
        (local.set $rowA (local.get $next))
        (local.set $a (i32.add (local.get $a) (i32.const 1)))
        (drop (br_if $stop (i32.const 1) (i32.eq (i32.const {LANE_STOP_AT}) (local.tee $next (i32.load (i32.add (local.get $rowB)
          (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u (local.get $b)) (i32.const 2)))))))))
        (local.set $rowB (local.get $next))
        (local.set $b (i32.add (local.get $b) (i32.const 1)))
        (drop (br_if $stop (i32.const 2) (i32.eq (i32.const {LANE_STOP_AT}) (local.tee $next (i32.load (i32.add (local.get $rowC)
          (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u (local.get $c)) (i32.const 2)))))))))
        (local.set $rowC (local.get $next))
        (local.set $c (i32.add (local.get $c) (i32.const 1)))
        (drop (br_if $stop (i32.const 3) (i32.eq (i32.const {LANE_STOP_AT}) (local.tee $next (i32.load (i32.add (local.get $rowD)
          (i32.load offset={LANE_COLUMNS_AT} (i32.shl (i32.load8_u (local.get $d)) (i32.const 2)))))))))
        (local.set $rowD (local.get $next))
        (local.set $d (i32.add (local.get $d) (i32.const 1)))
        (local.set $step (i32.add (local.get $step) (i32.const 1)))
        (br $round))))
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
