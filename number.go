package purlin

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// Number is a number of a hosted provider, whose schema does not tell whole numbers from
// fractions. It holds the digits, such as "2048" or "0.5", so that none is lost. The empty
// Number is absent, and counts as 0.
type Number string

// NumberInput is an argument that takes an [Int], a [Float], a [Number] or an [Output] of any of them.
type NumberInput interface{ number() }

// Int returns a whole number. As a callback, Apply(n, Number.Int), it makes an Output[int64].
func (n Number) Int() (int64, error) {
	whole, err := strconv.ParseInt(n.digits(), 10, 64)
	if err != nil {
		return 0, errNotWhole
	}
	return whole, nil
}

// Float returns the nearest float64.
func (n Number) Float() (float64, error) {
	nearest, err := strconv.ParseFloat(n.digits(), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return nearest, nil
}

// Format prints the number under the verbs for integers, for floats and for strings alike.
func (n Number) Format(f fmt.State, verb rune) {
	var operand any = n.digits()
	switch verb {
	case 'd', 'b', 'o', 'x', 'X':
		if whole, err := n.Int(); err == nil {
			operand = whole
		} else if verb == 'd' {
			verb = 's'
		}
	case 'e', 'E', 'f', 'F', 'g', 'G':
		if nearest, err := n.Float(); err == nil {
			operand = nearest
		}
	}
	fmt.Fprintf(f, fmt.FormatString(f, verb), operand)
}

// MarshalJSON returns the digits, or null for the empty Number.
func (n Number) MarshalJSON() ([]byte, error) {
	if _, err := n.Float(); err != nil {
		return nil, err
	}
	return []byte(cmp.Or(n, "null")), nil
}

func (n Number) digits() string { return cmp.Or(string(n), "0") }

// These quote no value, which may be secret.
var (
	errNotWhole  = errors.New("the number is not a whole one that fits an int64")
	errNotNumber = errors.New("the text of a Number must be a number, such as 2048 or 0.5")
)

func (Number) PurlinInput(Number) {}

func (Int) number()       {}
func (Float) number()     {}
func (Number) number()    {}
func (Output[T]) number() {}
