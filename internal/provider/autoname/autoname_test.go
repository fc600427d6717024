package autoname

import (
	"regexp"
	"testing"
)

func TestMake(t *testing.T) {
	for logical, want := range map[string]string{
		"My Logs":        "my-logs-abc",
		"9 lives":        "r9-lives-abc",
		"日本":             "r-abc",
		"abcdefg hijklm": "abcdefg-abc",
	} {
		if got := Make(logical, "abc", 12); got != want {
			t.Errorf("%q gives %q, want %q", logical, got, want)
		}
	}
}

func TestFitting(t *testing.T) {
	for _, tc := range []struct{ logical, pattern, want string }{
		{"My Logs", `.*`, "my-logs-abc"},
		{"9 lives", `.*`, "r-9-lives-abc"},
		{"My Logs", `\w+`, "my_logs_abc"},
		{"My Logs", `[a-z]{1,7}`, "myloabc"},
		{"My Logs", `\d+`, ""},
	} {
		if got := Fitting(tc.logical, "abc", 63, regexp.MustCompile("^"+tc.pattern+"$").MatchString); got != tc.want {
			t.Errorf("%q under %s gives %q, want %q", tc.logical, tc.pattern, got, tc.want)
		}
	}
}
