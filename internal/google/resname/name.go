// Package resname reads and writes the names of Google resources: path templates,
// and references in any of their URL forms. It does no I/O.
package resname

import (
	"net/url"
	"slices"
	"strings"
)

// Name is a resource's path without host or API version.
type Name struct {
	Service  string   // compute; empty if the text did not say
	Segments []string // unescaped
}

// Parse reads a link to a Google API, a full name (//pubsub.googleapis.com/…) or
// a relative one. It reports false for any other text, a bare word included.
func Parse(text string) (Name, bool) {
	if !strings.Contains(text, "/") || strings.ContainsAny(text, " \t\n?#") {
		return Name{}, false
	}
	var name Name
	rest, linked := strings.CutPrefix(strings.TrimPrefix(text, "https:"), "//")
	name.Segments = strings.Split(rest, "/")
	if linked {
		if !IsGoogleHost(name.Segments[0]) || len(name.Segments) < 3 {
			return Name{}, false
		}
		name.Service, name.Segments = Service(name.Segments[0], name.Segments[1]), name.Segments[1:]
	}
	name.Segments = name.Segments[VersionEnd(name.Segments):]
	for i, segment := range name.Segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			name.Segments[i] = plain
		}
	}
	return name, len(name.Segments) > 1 && !slices.Contains(name.Segments, "")
}

// IsGoogleHost reports whether host serves Google's APIs.
func IsGoogleHost(host string) bool {
	return strings.HasSuffix(host, ".googleapis.com") && !strings.ContainsAny(host, `@\?#:`)
}

// Service returns the service that a host stands for, or shared for the host that many share.
func Service(host, shared string) string {
	if service := strings.TrimSuffix(host, ".googleapis.com"); service != "www" {
		return service
	}
	return shared
}

// VersionEnd returns how many leading segments name the API and its version, as
// in v1/… and compute/beta/….
func VersionEnd(segments []string) int {
	for i, segment := range segments[:min(2, len(segments))] {
		if IsRoot(segment) || IsScope(segment) || segment == "b" {
			break
		}
		numbered := len(segment) > 1 && segment[0] == 'v' && IsNumber(segment[1:2])
		if numbered || segment == "alpha" || segment == "beta" || segment == "preview" {
			return i + 1
		}
	}
	return 0
}

// IsRoot reports whether a complete name can start with the collection.
func IsRoot(collection string) bool {
	return slices.Contains([]string{"projects", "folders", "organizations", "billingAccounts"}, collection)
}

// IsScope reports whether a collection holds places, not resources.
func IsScope(collection string) bool {
	return slices.Contains([]string{"global", "regions", "zones", "locations"}, collection)
}

// IsNumber reports whether text is all digits, as a project number is.
func IsNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// IsID reports whether text can be part of a name: it is not empty, and has no . or .. step.
func IsID(text string) bool {
	return text != "" && !slices.ContainsFunc(strings.Split(text, "/"), func(s string) bool { return s == "." || s == ".." })
}

// MayBeOf reports whether the name can be one of an API that a service serves.
func (n Name) MayBeOf(service, api string) bool {
	return n.Service == service || strings.HasPrefix(api, n.Service)
}

// In completes a name such as global/networks/default with a project.
func (n Name) In(project string) Name {
	if project != "" && len(n.Segments) > 0 && IsScope(n.Segments[0]) {
		n.Segments = slices.Concat([]string{"projects", project}, n.Segments)
	}
	return n
}

// Project returns the project that the name starts with, if any.
func (n Name) Project() string {
	if len(n.Segments) > 1 && n.Segments[0] == "projects" {
		return n.Segments[1]
	}
	return ""
}

// Last returns the resource's own id.
func (n Name) Last() string { return n.Segments[len(n.Segments)-1] }

// Identity returns the form that is the same for every spelling of the name.
func (n Name) Identity() string { return "//" + n.Service + ".googleapis.com/" + Join(n.Segments) }

// Join returns segments as a URL path in which each stays one segment.
func Join(segments []string) string {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = url.PathEscape(segment)
		if segment == "." || segment == ".." {
			escaped[i] = strings.Repeat("%2E", len(segment))
		}
	}
	return strings.Join(escaped, "/")
}
