package state

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Backend is a kind of store.
type Backend string

// The kinds of store.
const (
	SQLite   Backend = "sqlite"
	Postgres Backend = "postgres"
	GCS      Backend = "gs"
)

// Location says where a store is. It prints without its password.
type Location struct {
	Backend Backend
	address string
}

// Address returns a file's absolute path, or a URL that may hold a password.
func (l Location) Address() string { return l.address }

func (l Location) String() string {
	if l.Backend == SQLite {
		return l.address
	}
	return Redact(l.address)
}

const locationForms = "a path, sqlite://PATH, postgres://USER:PASSWORD@HOST/DATABASE or gs://BUCKET/PREFIX"

// ParseLocation reads a path or a URL. A relative path starts at dir. No error quotes
// the text, since there is no telling which part of a wrong URL is the password.
func ParseLocation(text, dir string) (Location, error) {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		scheme, rest = string(SQLite), text
	}
	switch scheme {
	case "sqlite", "file":
		if rest == "" || mayHoldPassword(rest) {
			return Location{}, &diag.Error{
				Cause: errors.New("the place of the state is neither a file's path nor a URL"),
				Next:  "give " + locationForms,
			}
		}
		if !filepath.IsAbs(rest) {
			rest = filepath.Join(dir, rest)
		}
		path, err := filepath.Abs(rest)
		return Location{SQLite, path}, err
	case "postgres", "postgresql":
		if parseURL(text) == nil {
			return Location{}, &diag.Error{
				Cause: errors.New("the state's PostgreSQL URL is not well formed"),
				Next:  "write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with signs inside a part percent-encoded, as %40 for @ and %2F for /",
			}
		}
		return Location{Postgres, text}, nil
	case "gs":
		if u := parseURL(text); u == nil || u.Host == "" || u.User != nil || len(Passwords(text)) > 0 {
			return Location{}, &diag.Error{
				Cause: errors.New("the state's Cloud Storage URL is not well formed"),
				Next:  "write gs://BUCKET/PREFIX, and no credentials",
			}
		}
		return Location{GCS, text}, nil
	}
	return Location{}, &diag.Error{
		Cause: fmt.Errorf("cannot keep state at a URL that starts with %s://", shownScheme(scheme)),
		Next:  "give " + locationForms,
	}
}

// mayHoldPassword spots a URL with a slip in its start, or PostgreSQL's KEY=VALUE form,
// either of which would otherwise become the name of a file.
func mayHoldPassword(path string) bool {
	found, _ := regexp.MatchString(`(?is):.*@|password\s*=|^(postgres|postgresql|gs):`, path[len(filepath.VolumeName(path)):])
	return found
}

func shownScheme(scheme string) string {
	if plain, _ := regexp.MatchString(`^[A-Za-z][A-Za-z0-9+.-]{0,23}$`, scheme); plain {
		return scheme
	}
	return "…"
}

// parseURL returns nil unless it is certain where the URL's password ends. An @ after
// the host means that a sign in the password has cut the host short.
func parseURL(text string) *url.URL {
	u, err := url.Parse(text)
	_, rest, _ := strings.Cut(text, "://")
	hostEnd := strings.IndexAny(rest, "/?")
	atAfterHost := hostEnd >= 0 && strings.Contains(rest[hostEnd:], "@")
	if err != nil || atAfterHost || strings.Contains(rest, "#") {
		return nil
	}
	if _, err := url.ParseQuery(u.RawQuery); err != nil || strings.Contains(strings.ToLower(u.Host+u.Path), "password=") {
		return nil
	}
	return u
}

// Redact returns a store's path or URL without anything that may be a password.
func Redact(text string) string {
	scheme, _, isURL := strings.Cut(text, "://")
	if !isURL {
		if mayHoldPassword(text) {
			return "…"
		}
		return text
	}
	u := parseURL(text)
	if u == nil || shownScheme(scheme) != scheme {
		return shownScheme(scheme) + "://…"
	}
	if u.User != nil {
		u.User = url.User(u.User.Username())
	}
	query := u.Query()
	maps.DeleteFunc(query, func(key string, _ []string) bool {
		return !slices.Contains([]string{"host", "port", "dbname", "user", "sslmode", "lease"}, key)
	})
	u.RawQuery = query.Encode()
	return u.String()
}

// Passwords returns the parts of a store's path or URL that must never be shown.
func Passwords(text string) []string {
	u := parseURL(text)
	if u == nil || !strings.Contains(text, "://") {
		if Redact(text) == text {
			return nil
		}
		return []string{text}
	}
	found := append(u.Query()["password"], u.Query()["sslpassword"]...)
	if password, set := u.User.Password(); set {
		found = append(found, password)
	}
	if len(found) > 0 {
		found = append(found, text) // which covers a password too short to mask, or oddly encoded
	}
	return found
}
