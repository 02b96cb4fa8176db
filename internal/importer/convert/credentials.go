package convert

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"routebench/internal/traffic"
)

// ownPrefix starts each name that is made up here, so that a stranger's file cannot ask for, say, AWS_SECRET_ACCESS_KEY.
const ownPrefix = "API_"

// credentials are the values that became references to the environment.
type credentials struct {
	values map[string]string // by the name in the environment
	known  map[[2]string]string
	names  uniqueNames
}

func newCredentials() credentials {
	return credentials{values: map[string]string{}, known: map[[2]string]string{}, names: uniqueNames{}}
}

var (
	wordStart        = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notInEnvironment = regexp.MustCompile(`[^A-Z0-9]+`)
	redundantStart   = regexp.MustCompile(`^(?:X[_-])?(?:API(?:[_-]|\B))?`)
)

// refer stands for a credential, whose value is empty if the file does not have it.
func (c *credentials) refer(name, value string) Text {
	name = strings.ToUpper(wordStart.ReplaceAllString(name[:min(len(name), longestName)], "${1}_$2"))
	key := [2]string{ownPrefix + redundantStart.ReplaceAllString(name, ""), value}
	if c.known[key] == "" {
		if c.known[key] = c.names.take(key[0], notInEnvironment); value != "" {
			c.values[c.known[key]] = value
		}
	}
	return fromEnvironment(c.known[key])
}

// innocent are words that only sound secret, and names such as token_type, which describe a credential.
var innocent = regexp.MustCompile(`(?i)author(?:s|ed|ity)?(?:[^i]|id|$)|keyword|assign|design|signal|signup|passenger|max\w*tokens|idempotency.?key|.*(?:name|type|method|ur[il])$`)

func namesCredential(name string) bool {
	return traffic.SoundsSecret(name) && traffic.SoundsSecret(innocent.ReplaceAllString(name, " "))
}

var scheme = regexp.MustCompile(`^\s*(?:(?i:bearer|basic|token|apikey|bot|jwt|oauth) +)?`)

// conceal replaces all the words of a value, but for a scheme such as Bearer. Its variables become secret too.
func (f *File) conceal(name string, value Text) Text {
	start := scheme.FindString(string(value))
	value = value[len(start):]
	switch strings.ToLower(strings.TrimSpace(start)) {
	case "basic":
		if user, password, isPlain := value.cut(":"); isPlain {
			return Text(start) + f.concealLogin(user, password)
		}
	case "bearer", "token":
		name = "token"
	}
	for _, referred := range value.references() {
		if v := f.named[referred]; v != nil {
			v.isSecret = true
		}
	}
	return Text(start) + value.withWords(func(words string) string {
		secret := strings.TrimSpace(words)
		if secret == "" {
			return words
		}
		return strings.Replace(words, secret, string(f.credentials.refer(name, secret)), 1)
	})
}

// concealLogin encodes a login that a .http file could not hold as user:password.
func (f *File) concealLogin(user, password Text) Text {
	if login := user + ":" + password; login.references() == nil && (user == "" || strings.ContainsFunc(string(login), unicode.IsSpace)) {
		return f.credentials.refer("basic", base64.StdEncoding.EncodeToString([]byte(login)))
	}
	return f.conceal("user", user) + ":" + f.conceal("password", password)
}

const (
	anyName  = `([\w.\[\]-]+)`
	inQuotes = `(?:[^"\\]|\\.)*`
)

// namedValues are the ways in which a name stands before its value. Each has a sign without which it cannot match.
var namedValues = []struct {
	sign           string
	opening, value *regexp.Regexp
}{
	{`=`, regexp.MustCompile(anyName + `(?:%5D)?=`), regexp.MustCompile(`^[^&\s"<\\]*`)},
	{`"`, regexp.MustCompile(anyName + `(?:"?\s*:\s*(?:\[\s*)?|=)"`), regexp.MustCompile(`^` + inQuotes)},
	{`"`, regexp.MustCompile(anyName + `"\s*:\s*`), regexp.MustCompile(`^(?:\d{4,}|` + opens + `[^` + closes + `]*` + closes + `)?`)},
	{`\"`, regexp.MustCompile(anyName + `(?:\\")?\s*:\s*\\"`), regexp.MustCompile(`^(?:[^"\\]|\\[^"])*`)},
	{`%22`, regexp.MustCompile(`%22` + anyName + `%22(?:%3A|:)(?:%20|\+)?%22`), regexp.MustCompile(`^(?:[^%&]|%[^2]|%2[^2])*`)},
	{`</`, regexp.MustCompile(`<(?:\w+:)?` + anyName + `(?:\s[^<>]*)?>`), regexp.MustCompile(`(?s)^(?:<!\[CDATA\[.*?(?:\]\]>|$)|[^<]*)`)},
	{`: `, regexp.MustCompile(`(?m)^[ \t-]*` + anyName + `: +`), regexp.MustCompile(`^(?:[^$"\s].*)?`)},
	{`name="`, regexp.MustCompile(`; name="([^"\n` + opens + `]+)"[^\n]*\n(?:[^\n]+\n){0,4}\n`), regexp.MustCompile(`^(?:[^\n]|\n[^-])*`)},
}

var (
	loginInURL = regexp.MustCompile(`://[^/?\s"]+@`)
	// longWord also matches escapes, so that their digits are no part of a word.
	longWord = regexp.MustCompile(`%[0-9A-Fa-f]{2}|\\u....|\\.|[\w.~+-]{24,}=*`)
	longHex  = regexp.MustCompile(`^[0-9a-f]{32,}$`)
	// moreStrings goes on in a list.
	moreStrings = regexp.MustCompile(`^(?:"\s*,\s*"` + inQuotes + `)*`)
)

// looksRandom fits most keys and every JWT, and no UUID, hash or boundary of a form.
func looksRandom(word string) bool {
	has := func(is func(rune) bool) bool { return strings.ContainsFunc(word, is) }
	return len(word) >= 24 && has(unicode.IsUpper) && has(unicode.IsLower) && has(unicode.IsDigit) && !strings.HasPrefix(word, "--")
}

// concealWithin finds the credentials in a URL, a body or any other text, by their names and by their looks.
func (f *File) concealWithin(text Text) Text {
	text = Text(loginInURL.ReplaceAllStringFunc(string(text), func(login string) string {
		return "://" + string(f.conceal("login", Text(login[3:len(login)-1]))) + "@"
	}))
	for _, way := range namedValues {
		if strings.Contains(string(text), way.sign) {
			text = f.concealNamed(string(text), way.opening, way.value)
		}
	}
	return text.withWords(func(words string) string {
		return longWord.ReplaceAllStringFunc(words, func(word string) string {
			if looksRandom(word) {
				return string(f.credentials.refer("secret", word))
			}
			return word
		})
	})
}

func (f *File) concealNamed(text string, opening, value *regexp.Regexp) Text {
	var out strings.Builder
	done := 0
	for _, at := range opening.FindAllStringSubmatchIndex(text, -1) {
		if name := text[at[2]:at[3]]; at[1] > done && namesCredential(name) {
			secret := value.FindString(text[at[1]:])
			if strings.Contains(text[at[3]:at[1]], "[") {
				secret += moreStrings.FindString(text[at[1]+len(secret):])
			}
			out.WriteString(text[done:at[1]] + string(f.conceal(name, Text(secret))))
			done = at[1] + len(secret)
		}
	}
	return Text(out.String() + text[done:])
}

func (f *File) concealRequest(r *request) {
	for i, field := range r.header {
		switch {
		case strings.EqualFold(field.name, "Content-Type"): // whose boundary looks random
		case namesCredential(field.name) || longHex.MatchString(string(field.value)):
			r.header[i].value = f.conceal(field.name, field.value)
		default:
			r.header[i].value = f.concealWithin(field.value)
		}
	}
	r.target, r.body = f.concealWithin(r.target), f.concealWithin(r.body)
}

// concealVariables goes on while one secret variable makes another secret.
func (f *File) concealVariables(variables []*variable) {
	for _, v := range variables {
		if !v.isSecret && !v.isMadeUp {
			v.value = f.concealWithin(v.value)
		}
	}
	pending := slices.DeleteFunc(slices.Clone(variables), func(v *variable) bool { return !v.isSecret })
	for ; len(pending) > 0; pending = pending[1:] {
		v := pending[0]
		for _, name := range v.value.references() {
			if inner := f.named[name]; inner != nil && !inner.isSecret {
				inner.isSecret, pending = true, append(pending, inner)
			}
		}
		if v.value = f.conceal(v.name, v.value); v.value == "" {
			v.value = f.credentials.refer(v.name, "")
		}
	}
}

// repeats finds credentials where they stand again, under any name. It passes over those that could be ordinary words.
func (c *credentials) repeats() *strings.Replacer {
	var names, pairs []string
	for name, value := range c.values {
		if len(value) >= 8 && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(c.values[b])-len(c.values[a]), cmp.Compare(a, b)) })
	for _, name := range names {
		pairs = append(pairs, c.values[name], string(fromEnvironment(name)))
	}
	return strings.NewReplacer(pairs...)
}
