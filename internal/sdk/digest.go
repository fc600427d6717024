package sdk

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/purlin-iac/purlin/internal/value"
)

// Digest returns the SHA-256, in hex, of the inputs as a JSON list with sorted keys.
// An input that is an error fails the run with it.
func Digest(inputs []any) Output {
	var refused error
	for _, input := range inputs {
		if err, ok := input.(error); ok {
			refused = err
		}
	}
	return combine(whenKnown(func(args []cell) (any, error) {
		trees := make([]value.Value, len(args))
		for i, arg := range args {
			if arg.flaw != nil {
				return nil, arg.flaw
			}
			trees[i] = arg.value
		}
		return sha256Hex(value.List(trees...).JSON()), refused
	}), inputs...)
}

// sha256Hex is FIPS 180-4's SHA-256. Importing crypto/sha256 would slow every
// program's first build, and a plain checksum of a short secret can be inverted.
func sha256Hex(message []byte) string {
	state, rounds := sha256Constants()
	size := uint64(len(message)) * 8
	padded := append(message[:len(message):len(message)], 0x80)
	for len(padded)%64 != 56 {
		padded = append(padded, 0)
	}
	for shift := 56; shift >= 0; shift -= 8 {
		padded = append(padded, byte(size>>shift))
	}
	for ; len(padded) > 0; padded = padded[64:] {
		for i, word := range sha256Block(state, &rounds, padded[:64]) {
			state[i] += word
		}
	}
	text := ""
	for _, word := range state {
		text += fmt.Sprintf("%08x", word)
	}
	return text
}

// sha256Constants returns the fractions of the first primes' square and cube roots.
func sha256Constants() (initial [8]uint32, rounds [64]uint32) {
	fraction := func(root float64) uint32 { return uint32(uint64(root * (1 << 32))) }
	for n, found := 2, 0; found < len(rounds); n++ {
		divisor := 2
		for n%divisor != 0 {
			divisor++
		}
		if divisor < n {
			continue
		}
		if found < len(initial) {
			initial[found] = fraction(math.Sqrt(float64(n)))
		}
		rounds[found] = fraction(math.Cbrt(float64(n)))
		found++
	}
	return initial, rounds
}

func sha256Block(s [8]uint32, rounds *[64]uint32, block []byte) [8]uint32 {
	right := func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }
	var w [64]uint32
	for i, b := range block {
		w[i/4] = w[i/4]<<8 | uint32(b)
	}
	for i := 16; i < len(w); i++ {
		x, y := w[i-15], w[i-2]
		w[i] = w[i-16] + (right(x, 7) ^ right(x, 18) ^ x>>3) + w[i-7] + (right(y, 17) ^ right(y, 19) ^ y>>10)
	}
	for i, k := range rounds {
		a, e := s[0], s[4]
		t1 := s[7] + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + (e&s[5] ^ ^e&s[6]) + k + w[i]
		t2 := (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + (a&s[1] ^ a&s[2] ^ s[1]&s[2])
		s = [8]uint32{t1 + t2, a, s[1], s[2], s[3] + t1, e, s[5], s[6]}
	}
	return s
}
