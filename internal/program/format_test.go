package program

import (
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
)

func sprinted(t *testing.T, text purlin.Output[string]) (string, error) {
	r, err := run(t, func(ctx *purlin.Context) { ctx.Export("text", text) })
	return r.exports["text"].Text(), err
}

type linked struct {
	Name *string
	next *linked
}

func TestSprintfFollowsPointers(t *testing.T) {
	name, changing, list := new("text"), new(1), []string{"before"}
	fromCallback := purlin.Apply(purlin.Int(7), func(n int64) (*int64, error) { return &n, nil })
	cases := map[string]purlin.Output[string]{
		`text text "text" 007 *string`:        purlin.Sprintf("%v %s %q %03d %T", name, &name, name, new(7), name),
		"{text {<nil> <nil>}}":                purlin.Sprintf("%v", &linked{name, &linked{}}),
		"[{Name:text next:<nil>}]":            purlin.Sprintf("%+v", []*linked{{Name: name}}),
		`map[int]*string{2:"text", 10:"ten"}`: purlin.Sprintf("%#v", map[int]*string{10: new("ten"), 2: name}),
		"[text 7] map[text:1]":                purlin.Sprintf("%v %v", []any{name, new(7)}, map[*string]int{name: 1}),
		"7 7":                                 purlin.Sprintf("%v %[1]d", fromCallback),
		"https://h 12 oh 1s": purlin.Sprintf("%s %d %v %v", &url.URL{Scheme: "https", Host: "h"},
			big.NewInt(12), errors.New("oh"), new(time.Second)),
		"1 [before] 100%p": purlin.Sprintf("%d %v 100%%p", changing, list),
		"  text":           purlin.Sprintf("%*s", purlin.Int(6), name),
	}
	*changing, list[0] = 2, "after"
	for want, text := range cases {
		if got, err := sprinted(t, text); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestSprintfIsFmtsWhereThereIsNoPointer(t *testing.T) {
	type pool struct {
		Sizes  []int
		labels map[string]any
		Wait   time.Duration
		None   []string
	}
	for _, operand := range []any{pool{[]int{1, 20}, map[string]any{"b": 1.5, "a": "x"}, time.Second, nil},
		[2]string{"a", "b"}, map[int]bool{10: true, 9: false}, nil} {
		for _, format := range []string{"%v", "%+v", "%#v", "%5v", "%T", "%q"} {
			if got, err := sprinted(t, purlin.Sprintf(format, operand)); got != fmt.Sprintf(format, operand) || err != nil {
				t.Errorf("%s: got %q and %v, want %q", format, got, err, fmt.Sprintf(format, operand))
			}
		}
	}
}

func TestSprintfRefusesWhatHasOnlyAnAddress(t *testing.T) {
	circle := &linked{}
	circle.next = circle
	for want, text := range map[string]purlin.Output[string]{
		"does not take %p":                     purlin.Sprintf("%[1]p", []int{1}),
		"does not take %w":                     purlin.Sprintf("%w", errors.New("oh")),
		"operand 2 of Sprintf is or holds a f": purlin.Sprintf("%v%v", 1, func() {}),
		"holds a chan int":                     purlin.Sprintf("%v", struct{ c chan int }{make(chan int)}),
		"contains itself":                      purlin.Sprintf("%v", circle),
		"holds an Output":                      purlin.Sprintf("%v", struct{ hidden any }{purlin.Any(1)}),
	} {
		_, err := sprinted(t, text)
		wantError(t, err, want, "format_test.go:")
	}
}
