package model

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

func sameDuration(x, y string) bool {
	first, firstErr := time.ParseDuration(x)
	second, err := time.ParseDuration(y)
	return firstErr == nil && err == nil && first == second
}

func sameInstant(x, y string) bool {
	first, _ := time.Parse(time.RFC3339Nano, x)
	second, err := time.Parse(time.RFC3339Nano, y)
	return err == nil && first.Equal(second)
}

// portRange spells a single port as a range, as Compute does.
func portRange(text string) string {
	if strings.Contains(text, "-") {
		return text
	}
	return text + "-" + text
}

// isSizeOf reports whether size, such as /20, asks for an address range like the given one.
func isSizeOf(size, addresses string) bool {
	_, err := netip.ParsePrefix(addresses)
	return err == nil && strings.HasPrefix(size, "/") && strings.HasSuffix(addresses, size)
}

// shrinks reports whether a number gets smaller, or an address range gives up an address.
func shrinks(change value.Change) bool {
	if was, err := netip.ParsePrefix(change.Old.Text()); err == nil {
		now, err := netip.ParsePrefix(change.New.Text())
		return err == nil && (now.Bits() > was.Bits() || !now.Contains(was.Addr()))
	}
	was, wasNumber := change.Old.Float()
	now, isNumber := change.New.Float()
	return wasNumber && isNumber && now < was
}

// isRewording reports whether shown looks like a service's way of putting sent. It is too
// loose to compare by, and only judges the read that follows a write. Free text may only be trimmed.
func isRewording(path value.Path, sent, shown string, freeText bool) bool {
	if sent == "" || shown == "" {
		return false
	}
	if strings.TrimSpace(sent) == strings.TrimSpace(shown) {
		return true
	}
	if freeText {
		return false
	}
	field, _ := path[len(path)-1].Key()
	rest, extends := strings.CutPrefix(shown, sent)
	_, notAddress := netip.ParseAddr(shown)
	switch {
	case strings.EqualFold(strings.TrimRight(sent, "./"), strings.TrimRight(shown, "./")):
		return true
	case strings.HasSuffix(shown, "/"+sent) || strings.HasSuffix(sent, "/"+shown): // a short name and a full one
		return true
	case rest == "/32" && extends, rest == "/128" && extends, strings.HasPrefix(rest, "@") && extends:
		return true
	case strings.HasSuffix(strings.ToLower(field), "version"): // 1.33 for 1.33.2-gke.100
		return sent == "latest" || sent == "-" || extends && strings.ContainsAny(rest[:1], ".-")
	case strings.Contains(sent, "/family/"):
		return strings.Contains(shown, "/images/")
	case strings.Contains(sent, "/addresses/"):
		return notAddress == nil
	}
	return sameDuration(sent, shown) || sameJSON(sent, shown)
}

func sameJSON(x, y string) bool {
	first, firstErr := value.ParseJSON([]byte(x))
	second, err := value.ParseJSON([]byte(y))
	return firstErr == nil && err == nil && value.Equal(first, second)
}

// isOfType reports whether the result of an operation is of a type. Documents put the package before some names.
func isOfType(result value.Value, name string) bool {
	url := result.Get("@type").Text()
	return strings.HasSuffix(name, url[strings.LastIndexAny(url, "./")+1:])
}

// hasSuffixAmong reports whether text ends with the separator and one of the words.
func hasSuffixAmong(text, separator string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		start, found := strings.CutSuffix(text, word)
		return found && strings.HasSuffix(start, separator)
	})
}
