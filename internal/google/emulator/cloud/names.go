package cloud

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/store"
)

// ProjectNumber returns the number of a project. It depends on the id alone, and a
// number is its own.
func ProjectNumber(project string) string {
	if isNumber(project) {
		return project
	}
	sum := sha256.Sum256([]byte(project))
	return strconv.FormatUint(100_000_000_000+binary.BigEndian.Uint64(sum[:])%900_000_000_000, 10)
}

// number is ProjectNumber, remembered so that the number leads back to the id.
func (t *tx) number(project string) string {
	n := ProjectNumber(project)
	if key := "#project/" + n; n != project && project != "" && t.store.Get(key) == nil {
		write(t, store.Record{Key: key}, project)
	}
	return n
}

func (t *tx) projectID(project string) string {
	if id := read[string](t, "#project/"+t.number(project)); id != nil {
		return *id
	}
	return project
}

// canonical spells a name with its project's id, if that is known.
func (t *tx) canonical(name string) string { return withProject(name, t.projectID) }

func withProject(name string, spell func(string) string) string {
	project := projectOf(name)
	if project == "" || project == "-" {
		return name
	}
	return "projects/" + spell(project) + name[len("projects/")+len(project):]
}

func projectOf(name string) string {
	rest, ok := strings.CutPrefix(name, "projects/")
	if !ok {
		return ""
	}
	project, _, _ := strings.Cut(rest, "/")
	return project
}

// after returns the segment of a name that follows a word, such as the zone after zones.
func after(name, word string) string {
	_, rest, _ := strings.Cut("/"+name, "/"+word+"/")
	id, _, _ := strings.Cut(rest, "/")
	return id
}

func lastSegment(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func parentOf(name string) string { return name[:max(0, strings.LastIndex(name, "/"))] }

// scopeOf returns zones/Z or regions/R, or global.
func scopeOf(name string) string {
	for _, word := range []string{"zones", "regions"} {
		if id := after(name, word); id != "" {
			return word + "/" + id
		}
	}
	return "global"
}

func regionOf(name string) string {
	if zone := after(name, "zones"); zone != "" {
		return zone[:max(0, strings.LastIndex(zone, "-"))]
	}
	return after(name, "regions")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// newNumber returns an id that is too large for a float64 to hold, as Google's are.
func newNumber() string { return strconv.FormatInt(1e18+rand.Int64N(8e18), 10) }

// digest returns a fingerprint of some JSON values.
func digest(values ...any) string {
	data, _ := json.Marshal(values) // they were decoded from JSON
	sum := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(sum[:8])
}

// sameToken compares fingerprints, which clients may re-encode for URLs.
func sameToken(a, b string) bool { return plainBase64(a) == plainBase64(b) }

func plainBase64(s string) string { return strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(s) }
