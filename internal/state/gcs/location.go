package gcs

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/diag"
)

const (
	defaultLease  = 30 * time.Second
	shortestLease = time.Second
	longestLease  = time.Hour
	longestPrefix = 512 // an object's whole name may have 1,024 bytes
)

type location struct {
	bucket string
	prefix string // empty, or with a final slash
	lease  time.Duration
}

// parseLocation never quotes the URL, in which someone may have put a password.
func parseLocation(text string) (location, error) {
	refuse := func(cause error) (location, error) {
		return location{}, &diag.Error{
			Cause: fmt.Errorf("the state's gs:// URL %w", cause),
			Next:  "set PURLIN_STATE, or state in purlin.yaml, to gs://BUCKET/PREFIX, with ?lease=30s if need be",
		}
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "gs" || u.Fragment != "" {
		return refuse(errors.New("is malformed; write % as %25 and # as %23"))
	}
	if u.User != nil {
		return refuse(errors.New("has a user or a password, but access comes from Google credentials"))
	}
	if ok, _ := regexp.MatchString(`^[a-z0-9][a-z0-9_.-]{1,220}[a-z0-9]$`, u.Host); !ok {
		return refuse(errors.New("does not start with a bucket's name, of three or more small letters, digits, dots, hyphens and underscores"))
	}
	at := location{bucket: u.Host, prefix: strings.Trim(u.Path, "/")}
	if at.prefix != "" {
		if !isValidPrefix(at.prefix) {
			return refuse(fmt.Errorf("has a prefix of over %d bytes, or with a control character or a part that is empty or only dots",
				longestPrefix))
		}
		at.prefix += "/"
	}
	if at.lease, err = parseLease(u.RawQuery); err != nil {
		return refuse(err)
	}
	return at, nil
}

func isValidPrefix(prefix string) bool {
	if len(prefix) > longestPrefix || !utf8.ValidString(prefix) || strings.ContainsFunc(prefix, unicode.IsControl) {
		return false
	}
	isEmptyOrDots := func(part string) bool { return strings.Trim(part, ".") == "" }
	return !slices.ContainsFunc(strings.Split(prefix, "/"), isEmptyOrDots)
}

func parseLease(query string) (time.Duration, error) {
	if query == "" {
		return defaultLease, nil
	}
	text, ok := strings.CutPrefix(query, "lease=")
	if !ok || strings.Contains(text, "&") {
		return 0, errors.New("has a parameter other than lease")
	}
	lease, err := time.ParseDuration(text)
	if err != nil || lease < shortestLease || lease > longestLease {
		return 0, errors.New("has a lease that is not a time from 1s to 1h")
	}
	return lease, nil
}
