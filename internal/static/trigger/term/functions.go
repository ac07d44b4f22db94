package term

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A function computes a text from known texts.
type function func(operands []string) value

func unary(f func(string) string) function {
	return func(operands []string) value { return one(f(operands[0])) }
}

func test(f func(a, b string) bool) function {
	return func(operands []string) value {
		holds := f(operands[0], operands[len(operands)-1])
		return truth(holds, !holds, false)
	}
}

func failure(err error) value {
	if err != nil {
		return one("error")
	}
	return one("")
}

// functions are those that the table's "apply" names, with ":1" for a second result.
var functions = map[string]function{
	"trim":      unary(strings.TrimSpace),
	"lower":     unary(strings.ToLower),
	"upper":     unary(strings.ToUpper),
	"len":       unary(func(text string) string { return strconv.Itoa(len(text)) }),
	"equalfold": test(strings.EqualFold),
	"prefix":    test(strings.HasPrefix),
	"suffix":    test(strings.HasSuffix),
	"contains":  test(strings.Contains),
	"concat":    func(operands []string) value { return one(strings.Join(operands, "")) },
	"replace":   func(operands []string) value { return one(strings.ReplaceAll(operands[0], operands[1], operands[2])) },
	"duration": func(operands []string) value {
		d, _ := time.ParseDuration(operands[0])
		return one(strconv.FormatInt(int64(d), 10))
	},
	"duration:1": func(operands []string) value {
		_, err := time.ParseDuration(operands[0])
		return failure(err)
	},
	"join": func(operands []string) value { return one(path.Join(operands...)) },
	"equal": func(operands []string) value {
		same := operands[0] == operands[1]
		return truth(same, !same || operands[0] == NotNil, false)
	},
	"less": func(operands []string) value {
		x, errX := strconv.Atoi(operands[0])
		y, errY := strconv.Atoi(operands[1])
		return truth(x < y || cmp.Or(errX, errY) != nil, x >= y || cmp.Or(errX, errY) != nil, false)
	},
	"parsebool": func(operands []string) value {
		b, _ := strconv.ParseBool(operands[0])
		return truth(b, !b, false)
	},
	"parsebool:1": func(operands []string) value {
		_, err := strconv.ParseBool(operands[0])
		return failure(err)
	},
	"parseint": func(operands []string) value {
		n, _ := strconv.Atoi(operands[0])
		return one(strconv.Itoa(n))
	},
	"parseint:1": func(operands []string) value {
		_, err := strconv.Atoi(operands[0])
		return failure(err)
	},
}

// Apply returns a function of other terms. One that it does not know is unknown.
func Apply(name string, operands ...*Term) *Term {
	switch {
	case len(operands) == 0:
	case name == "among" && len(operands) == 2 && operands[0].op == opList:
		found := False
		for _, element := range operands[0].Elements() {
			found = Or(found, Equal(operands[1], Constant(element)))
		}
		return found
	case name == "among" && len(operands) == 2 && operands[0].op == opArguments:
		if word, _ := operands[1].Known(); strings.HasPrefix(word, "-") {
			return Read(Input{Flag, strings.TrimLeft(word, "-")}, Bool, False, 0)
		}
		return Read(Input{Argument, "any"}, Bool, False, 0)
	case name == "first":
		first := operands[len(operands)-1]
		for _, operand := range slices.Backward(operands[:len(operands)-1]) {
			first = If(Equal(operand, Constant("")), first, operand)
		}
		return first
	case functions[name] != nil && !slices.ContainsFunc(operands, (*Term).IsVague):
		return (&Term{op: opApply, function: functions[name], operands: operands}).finish()
	}
	return Unknown
}

// Equal compares two values.
func Equal(a, b *Term) *Term { return Apply("equal", a, b) }

// overAll applies the function to every choice of its operands' texts.
func (f function) overAll(operands []value) value {
	var all value
	choices := 1
	for _, operand := range operands {
		choices = min(choices*len(operand.texts), maxTexts*maxTexts+1)
		all.any, all.unsure = all.any || operand.any || choices > maxTexts*maxTexts, all.unsure || operand.unsure
	}
	if all.any {
		return all
	}
	texts := make([]string, len(operands))
	for choice := range choices {
		for i, operand := range operands {
			texts[i], choice = operand.texts[choice%len(operand.texts)], choice/len(operand.texts)
		}
		all = all.union(f(texts))
	}
	return all
}
