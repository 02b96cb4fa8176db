package route

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// ErrNoValue refuses a constraint that no request can be made for.
var ErrNoValue = errors.New("no value within one segment was found for its constraint")

// Constraint is a regular expression that a parameter's whole value must match.
// Like any parameter's value, that is never empty and holds no slash.
type Constraint struct {
	// Portable means the same in a form that fits into any router's pattern. It
	// has no anchor and no capturing group, cannot match a slash, and writes a
	// literal one of (){}<>|/:;* as a \x escape.
	Portable string
	// AllowsSlash and AllowsEmpty say that, as written, it takes more than a parameter can hold.
	AllowsSlash, AllowsEmpty bool

	tree    *syntax.Regexp
	whole   *regexp.Regexp
	breadth float64
	example string
}

var constraints sync.Map // by expression, since a table repeats a few many times

// ParseConstraint reads a regular expression in Go's syntax.
func ParseConstraint(expression string) (*Constraint, error) {
	if known, ok := constraints.Load(expression); ok {
		return known.(*Constraint), nil
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	c := &Constraint{}
	c.tree = c.confine(tree)
	c.Portable, c.breadth = portable(expression, c.tree), breadth(c.tree)
	if c.whole, err = regexp.Compile("^(?:" + c.Portable + ")$"); err != nil {
		return nil, err
	}
	c.AllowsEmpty = c.whole.MatchString("")
	if c.example = c.findExample(); c.example == "" {
		return nil, ErrNoValue
	}
	constraints.Store(expression, c)
	return c, nil
}

// Rule gives the constraint of a part that Parse made, or nil.
func (p Part) Rule() *Constraint {
	if p.Constraint == "" {
		return nil
	}
	c, _ := ParseConstraint(p.Constraint) // Parse has accepted it
	return c
}

// Allows reports whether a value satisfies the constraint.
func (c *Constraint) Allows(value string) bool { return value != "" && c.whole.MatchString(value) }

// confine takes anchors, captures and slashes out of a tree.
func (c *Constraint) confine(re *syntax.Regexp) *syntax.Regexp {
	for i, sub := range re.Sub {
		re.Sub[i] = c.confine(sub)
	}
	switch re.Op {
	case syntax.OpCapture:
		return re.Sub[0]
	case syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine:
		return &syntax.Regexp{Op: syntax.OpEmptyMatch}
	case syntax.OpConcat:
		re.Sub = slices.DeleteFunc(re.Sub, func(sub *syntax.Regexp) bool { return sub.Op == syntax.OpEmptyMatch })
		if len(re.Sub) == 1 {
			return re.Sub[0]
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return c.confine(&syntax.Regexp{Op: syntax.OpCharClass, Rune: []rune{0, unicode.MaxRune}})
	case syntax.OpLiteral:
		if slices.Contains(re.Rune, '/') {
			c.AllowsSlash = true
			return &syntax.Regexp{Op: syntax.OpNoMatch}
		}
	case syntax.OpCharClass:
		c.AllowsSlash = c.AllowsSlash || inClass(re.Rune, '/')
		re.Rune = withoutSlash(re.Rune)
	}
	return re
}

// inClass takes a class as regexp/syntax holds it: pairs of first and last.
func inClass(class []rune, r rune) bool {
	at, found := slices.BinarySearch(class, r)
	return found || at%2 == 1
}

func withoutSlash(class []rune) (kept []rune) {
	for i := 0; i < len(class); i += 2 {
		first, last := class[i], class[i+1]
		if first < '/' {
			kept = append(kept, first, min(last, '/'-1))
		}
		if last > '/' {
			kept = append(kept, max(first, '/'+1), last)
		}
	}
	return kept
}

// lazily compiles a pattern on first use, so that a subject whose table has no
// constraint holds none in its heap.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	wordList = lazily(`^\^?(?:\((?:\?:)?([\w|-]+)\)|([\w|-]+))\$?$`)
	// printedMark finds, in a printed tree, a group's opening, an escape, or a mark that needs one.
	printedMark = lazily(`\(\?[a-zA-Z-]*:|\\.|[<>/:;]`)
)

func portable(written string, tree *syntax.Regexp) string {
	// Printing would turn json|jpeg into j(?:son|peg), and some routers take no parentheses.
	if words := wordList().FindStringSubmatch(written); words != nil {
		return words[1] + words[2]
	}
	return printedMark().ReplaceAllStringFunc(tree.String(), func(found string) string {
		mark := found[len(found)-1]
		if found[0] == '(' || !strings.ContainsRune("(){}<>|/:;*", rune(mark)) {
			return found
		}
		return fmt.Sprintf(`\x%02x`, mark)
	})
}

// breadth is the chance that random text matches, so a constraint that is part
// of another has the smaller one.
func breadth(re *syntax.Regexp) float64 {
	const alphabet = 130 // ASCII, all else, and the end of the text
	total := 1.0
	switch re.Op {
	case syntax.OpNoMatch:
		return 0
	case syntax.OpLiteral:
		for range re.Rune {
			total /= alphabet
		}
	case syntax.OpCharClass:
		total = 0
		for i := 0; i < len(re.Rune); i += 2 {
			total += float64(max(min(re.Rune[i+1], unicode.MaxASCII+1)-re.Rune[i]+1, 0)) / alphabet
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			total *= breadth(sub)
		}
	case syntax.OpAlternate:
		total = 0
		for _, sub := range re.Sub {
			total += breadth(sub)
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		least, most := repeats(re)
		one, power := min(breadth(re.Sub[0]), 1), 1.0
		total = 0
		for count := 0; count <= most; count++ {
			if count >= least {
				total += power
			}
			power *= one
		}
	}
	return total
}

// repeats gives the bounds of a repetition. No value is long enough to tell the upper one from none.
func repeats(re *syntax.Regexp) (least, most int) {
	switch {
	case re.Op == syntax.OpStar:
		return 0, longestValue
	case re.Op == syntax.OpPlus:
		return 1, longestValue
	case re.Op == syntax.OpQuest:
		return 0, 1
	case re.Max < 0:
		return re.Min, max(re.Min, longestValue)
	}
	return re.Min, re.Max
}
