package sdk

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestSHA256AgreesWithTheStandardLibrary(t *testing.T) {
	var message []byte
	for size := range 300 {
		if got, want := sha256Hex(message), fmt.Sprintf("%x", sha256.Sum256(message)); got != want {
			t.Fatalf("%d bytes: got %s, want %s", size, got, want)
		}
		message = append(message, byte(size*37))
	}
}
