package model

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/lazy"
)

var (
	hostLabel = lazy.Regexp(`^` + dnsLabel + `$`)
	zoneName  = lazy.Regexp(`\d-[a-z]$`)
)

// RegionalHost returns the host that serves a path's region, where the API's own does not.
func RegionalHost(rules *quirks.Rules, segments []string) string {
	i := slices.Index(segments, "locations")
	if rules.RegionalHost == "" || i < 0 || i+1 == len(segments) {
		return ""
	}
	region := segments[i+1]
	if region == "global" || !hostLabel().MatchString(region) {
		return ""
	}
	if zoneName().MatchString(region) {
		region = region[:len(region)-2]
	}
	return strings.ReplaceAll(rules.RegionalHost, "{region}", region) + ".googleapis.com"
}
