package provider

import "github.com/purlin-iac/purlin/internal/value"

// The fields of a fingerprint. That is an object which stands in plans and state for an input that is too large
// to keep there, or for the content of a file that an input names. It is both the input and the output of its name.
const (
	FingerprintSize   = "size"
	FingerprintSHA256 = "sha256"
	FingerprintCRC32C = "crc32c"
	FingerprintMD5    = "md5Hash"
)

// IsFingerprint reports whether a value is one. That of a live object lacks the hashes that its service does not show.
func IsFingerprint(v value.Value) bool {
	fields := v.Fields()
	if fields[FingerprintSize].IsNull() || fields[FingerprintCRC32C].IsNull() {
		return false
	}
	for name := range fields {
		switch name {
		case FingerprintSize, FingerprintSHA256, FingerprintCRC32C, FingerprintMD5:
		default:
			return false
		}
	}
	return true
}

// WithoutFingerprints returns outputs as a program gets them: with its own input in the place of each fingerprint.
func WithoutFingerprints(outputs, inputs value.Object) value.Object {
	for name, output := range outputs {
		if IsFingerprint(output) && inputs[name].Kind() != value.KindObject {
			outputs = outputs.With(value.Keys(name), inputs[name].SecretIf(output.IsSecret()))
		}
	}
	return outputs
}
