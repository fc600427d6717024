package httplog

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestEntries(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/drop" {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Set-Cookie", "id=hidden")
		_, _ = w.Write(body)
	}))
	defer echo.Close()
	var scrubber secrets.Scrubber
	scrubber.Learn(value.String("known<hidden").Secret())
	long := `"` + strings.Repeat("x", longestBody) + `"`

	for name, c := range map[string]struct {
		shown      Parts
		path, body string
		want       []string
	}{
		"nothing vouched for": {Nothing, "/a?key=hidden&dryRun=All", `{"a":"hidden"}`,
			[]string{"POST " + echo.URL + "/a?dryRun=All&key=[withheld]: 200 in ", "sent 14 bytes", "received 14 bytes"}},
		"request": {Request, "/a?mask=b", "{\n \"a\": 1}", []string{"?mask=b:", `sent {"a":1}`, "received 10 bytes"}},
		"both":    {Request | Reply, "/a", `{"a":1}`, []string{"/a: 200", `sent {"a":1}`, `received {"a":1}`}},
		"known secret": {
			Request | Reply, "/known%3Chidden?a=known%3Chidden", `["known\u003chidden"]`,
			[]string{"/[secret]?a=[secret]", "sent 21 bytes", "received 21 bytes"},
		},
		"not JSON": {Request | Reply, "/a", `hidden`, []string{"sent 6 bytes", "received 6 bytes"}},
		"long":     {Request | Reply, "/a", long, []string{"sent 65538 bytes", "received 65538 bytes"}},
		"no reply": {Nothing, "/drop", `"hidden"`, []string{"/drop: EOF in ", "sent 8 bytes"}},
	} {
		t.Run(name, func(t *testing.T) {
			var entries []string
			log := &Log{Print: func(entry string) { entries = append(entries, entry) }, Scrub: scrubber.Scrub}
			target := strings.Replace(echo.URL, "//", "//user:hidden@", 1) + c.path
			request, err := http.NewRequestWithContext(Show(Show(t.Context(), Request|Reply), c.shown),
				http.MethodPost, target, strings.NewReader(c.body))
			if err != nil {
				t.Fatal(err)
			}
			request.Header.Set("Authorization", "Bearer hidden")
			if response, err := log.Wrap(echo.Client().Transport).RoundTrip(request); err == nil {
				if got, _ := io.ReadAll(response.Body); string(got) != c.body {
					t.Errorf("the caller got %q", got)
				}
				response.Body.Close()
			}
			if len(entries) != 1 || strings.Contains(entries[0], "hidden") {
				t.Fatalf("the entries are %q, want one with nothing hidden in it", entries)
			}
			for _, text := range c.want {
				if !strings.Contains(entries[0], text) {
					t.Errorf("%q lacks %q", entries[0], text)
				}
			}
		})
	}
}
