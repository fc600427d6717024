package policy

import (
	"fmt"

	"github.com/blang/semver"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Version is the release of Pulumi whose protocol and files Purlin follows.
const Version = "3.277.0"

// CheckVersion fails unless a range, such as ">=3.100.0 <4.0.0", admits Version.
func CheckVersion(required string) error {
	if required == "" {
		return nil
	}
	admits, err := semver.ParseRange(required)
	if err != nil {
		return &diag.Error{Cause: fmt.Errorf("%q is not a range of versions: %w", required, err), Next: `write it like ">=3.100.0 <4.0.0"`}
	}
	if !admits(semver.MustParse(Version)) {
		return &diag.Error{
			Cause: fmt.Errorf("Pulumi %s is required, and Purlin stands in for Pulumi %s", required, Version),
			Next:  "update Purlin, or widen the range if the program works with that version",
		}
	}
	return nil
}
