package cloud

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

var zoneLetter = regexp.MustCompile(`-[a-z]$`)

var textFilters = map[string]func(string) string{
	"upper":  strings.ToUpper,
	"lower":  strings.ToLower,
	"last":   lastSegment,
	"region": func(location string) string { return zoneLetter.ReplaceAllString(location, "") },
}

// relativeName returns a link from projects/ on, or nil for a name that has no project.
func relativeName(link string) any {
	if _, rest, found := strings.Cut(link, "projects/"); found {
		return "projects/" + rest
	}
	return nil
}

func (s scope) filter(name string, v any) any {
	if name == "digest" {
		return digest(v)
	}
	if v == nil {
		return nil
	}
	text := tree.Text(v)
	if convert := textFilters[name]; convert != nil {
		return convert(text)
	}
	switch name {
	case "relative":
		return relativeName(text)
	case "escaped":
		return strings.NewReplacer("%252F", "%2F", "%2525", "%25").Replace((&url.URL{Path: text}).EscapedPath())
	case "sorted":
		list, _ := v.([]any)
		slices.SortStableFunc(list, func(a, b any) int { return strings.Compare(tree.Text(a), tree.Text(b)) })
		return list
	case "duration":
		return strconv.FormatFloat(toFloat(strings.TrimSuffix(text, "s")), 'f', -1, 64) + "s"
	case "projectNumber":
		if strings.Contains(text, "/") {
			return withProject(text, s.tx.number)
		}
		return s.tx.number(text)
	case "projectId":
		return s.tx.projectID(text)
	case "byPriority":
		list, _ := v.([]any)
		slices.SortStableFunc(list, func(a, b any) int {
			return cmp.Compare(toFloat(tree.Get(a, "priority")), toFloat(tree.Get(b, "priority")))
		})
		return list
	case "projectKeys":
		return s.projectKeys(v)
	case "portRange":
		low, high, _ := strings.Cut(text, "-")
		return low + "-" + cmp.Or(high, low)
	case "firstHost":
		if prefix, err := netip.ParsePrefix(text); err == nil {
			return prefix.Addr().Next().String()
		}
		return nil
	case "autoRange":
		n, _ := strconv.Atoi(text)
		return fmt.Sprintf("10.%d.0.0/20", 128+2*n)
	case "fromNow":
		return s.fromNow(text)
	}
	s.tx.fail(fmt.Errorf("the rules name an unknown filter %q", name))
	return nil
}

// projectKeys respells the keys of a map of projects as numbers.
func (s scope) projectKeys(v any) tree.Object {
	entries, _ := v.(tree.Object)
	out := tree.Object{}
	for project, entry := range entries {
		out[s.tx.number(project)] = entry
	}
	return out
}

func (s scope) fromNow(duration string) any {
	d, err := time.ParseDuration(duration)
	if err != nil {
		return nil
	}
	return timestamp(s.tx.now.Add(d))
}
