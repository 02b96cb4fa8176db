package route

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const longestValue = 512 // bytes

// alphabets are what values are made of, the plainest first.
var alphabets = []string{
	"abcdefghijklmnopqrstuvwxyz0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "-_", "~", ".", "@=$&,:;+",
}

// sampler writes one value for a constraint. It uses what routers treat by
// convention, such as a dot, only where the constraint leaves no choice.
type sampler struct {
	random *rand.Rand
	// reach is how many alphabets it uses beyond those it must, to get past a narrower constraint.
	reach int
	text  []rune
}

// sample gives a value, or "" if this try found none.
func (c *Constraint) sample(random *rand.Rand, reach int) string {
	s := sampler{random: random, reach: reach}
	s.write(c.tree)
	value := string(s.text)
	if len(value) > longestValue || strings.Trim(value, ".") == "" || strings.ContainsFunc(value, unicode.IsControl) || !c.Allows(value) {
		return ""
	}
	return value
}

func (c *Constraint) findExample() string {
	if c.Allows("7") {
		return "7"
	}
	random := rand.New(rand.NewPCG(1, 1))
	for tries := 0; tries < 64; tries++ {
		if value := c.sample(random, tries/16); value != "" {
			return value
		}
	}
	return ""
}

func (s *sampler) write(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				r = unicode.ToLower(r)
			}
			s.text = append(s.text, r)
		}
	case syntax.OpCharClass:
		s.text = append(s.text, s.pick(re.Rune))
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			s.write(sub)
		}
	case syntax.OpAlternate:
		s.write(re.Sub[s.random.IntN(len(re.Sub))])
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		for count := s.count(re); count > 0 && len(s.text) <= longestValue; count-- {
			s.write(re.Sub[0])
		}
	}
}

// count says how often to repeat: a class makes a word, and a group comes once more at most.
func (s *sampler) count(re *syntax.Regexp) int {
	least, most := repeats(re)
	switch {
	case len(s.text) > 64, s.reach == 0 && !isPlain(re.Sub[0]):
		return least
	case re.Sub[0].Op != syntax.OpCharClass:
		return min(least+s.random.IntN(2), most)
	case s.reach > 0:
		return min(least+s.random.IntN(8<<s.reach), most)
	}
	return min(max(least, min(2, most-1))+s.random.IntN(6), most)
}

// isPlain reports whether an expression can do with letters and digits.
func isPlain(re *syntax.Regexp) bool {
	plain := alphabets[0] + alphabets[1]
	switch re.Op {
	case syntax.OpNoMatch:
		return false
	case syntax.OpLiteral:
		return strings.Trim(string(re.Rune), plain) == ""
	case syntax.OpCharClass:
		return strings.ContainsFunc(plain, func(r rune) bool { return inClass(re.Rune, r) })
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isPlain(sub) })
}

func (s *sampler) pick(class []rune) rune {
	var choices []rune
	for i, alphabet := range alphabets {
		if i > s.reach && len(choices) > 0 {
			break
		}
		for _, r := range alphabet {
			if inClass(class, r) {
				choices = append(choices, r)
			}
		}
	}
	if len(choices) == 0 {
		choices = class
	}
	if len(choices) == 0 {
		return '/' // which the constraint refuses
	}
	return choices[s.random.IntN(len(choices))]
}
