package install

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Address names a provider, such as hashicorp/tls. It has no host: the same provider may come from a registry or a mirror.
type Address struct{ Namespace, Name string }

func (a Address) String() string { return a.Namespace + "/" + a.Name }

// Parse reads NAMESPACE/NAME or NAMESPACE/NAME@VERSION. The address comes back in lower case, and the version without a v.
func Parse(text string) (address Address, version string, err error) {
	source, version, hasVersion := strings.Cut(text, "@")
	address.Namespace, address.Name, _ = strings.Cut(strings.ToLower(source), "/")
	if !address.valid() {
		return Address{}, "", &diag.Error{
			Cause: fmt.Errorf("%q is not the address of a provider", source),
			Next:  "write its namespace and name with no host, such as hashicorp/tls",
		}
	}
	version = strings.TrimPrefix(version, "v")
	if hasVersion && !isVersion(version) {
		return Address{}, "", &diag.Error{
			Cause: fmt.Errorf("%q is not a version of %s", version, address),
			Next:  fmt.Sprintf("give all three numbers, as in %s@4.3.0, or leave the version out", address),
		}
	}
	return address, version, nil
}

func (a Address) valid() bool { return isLabel(a.Namespace) && isLabel(a.Name) }

// isLabel keeps a part of an address fit for a path and a URL.
func isLabel(text string) bool {
	if text == "" || text[0] == '-' {
		return false
	}
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// isVersion accepts 4.3.0 and 4.3.0-rc1, but not 4.3.
func isVersion(text string) bool {
	withoutBuild, _, _ := strings.Cut("v"+text, "+")
	return semver.Canonical("v"+text) == withoutBuild
}

// choose returns the wanted version if it is on offer, or with none wanted the newest that is no pre-release.
func choose(address Address, wanted string, offered []string, where string) (string, error) {
	offered = slices.DeleteFunc(slices.Clone(offered), func(version string) bool { return !isVersion(version) })
	slices.SortFunc(offered, func(a, b string) int { return semver.Compare("v"+b, "v"+a) })
	offered = slices.Compact(offered)
	for _, version := range offered {
		if version == wanted {
			return version, nil
		}
		if wanted == "" && semver.Prerelease("v"+version) == "" {
			return version, nil
		}
	}
	missing := "version " + wanted
	if wanted == "" {
		missing = "full release"
	}
	problem := &diag.Error{Cause: fmt.Errorf("%s has no %s of %s", where, missing, address), Next: "check the provider's address"}
	if len(offered) > 0 {
		problem.Cause = fmt.Errorf("%w; its newest are %s", problem.Cause, strings.Join(offered[:min(len(offered), 5)], ", "))
		problem.Next = fmt.Sprintf("to use another version, run `purlin add tofu:%s@%s:TYPE`", address, offered[0])
	}
	return "", problem
}
