package generate

import (
	"fmt"
	"strconv"
	"strings"
)

// A format makes one kind of a built-in type.
type format struct {
	label   string
	pattern string
	finish  func(string) (string, bool) // adds check digits and spacing

	// Without these, the value still identifies someone.
	prefix, suffix string
}

type builtin struct {
	option  string // the setting that picks the format
	initial string
	formats map[string]format
}

// Builtins names the built-in types that every run has by default.
var Builtins = []string{"email", "phone", "iban", "card", "national_id"}

// Optional names the other built-in types. No pattern finds them, so a gateway
// that is sound for the default ones may lack a detector for these.
var Optional = []string{"person_name", "street_address"}

// A detector knows a name by its parts, so they are common ones.
const (
	givenNames = `(Abigail|Adrian|Alice|Andrew|Barbara|Benjamin|Brenda|Caroline|Charles|Daniel|Deborah|Dennis|Dorothy|Edward|Eleanor|` +
		`Emily|Frederick|Gloria|Gregory|Hannah|Harold|Helen|Isabel|Jacob|Jennifer|Jonathan|Judith|Katherine|Kenneth|Laura|Leonard|` +
		`Margaret|Matthew|Melissa|Nathan|Nicole|Oliver|Pamela|Patrick|Rachel|Raymond|Rebecca|Samuel|Sophia|Teresa|Timothy|Vincent|Walter)`
	familyNames = `(Alvarez|Anderson|Atkinson|Barnes|Bennett|Bradshaw|Caldwell|Campbell|Castillo|Chapman|Coleman|Cunningham|Dawson|` +
		`Donovan|Ferguson|Fitzgerald|Fletcher|Gallagher|Gibson|Gonzalez|Griffin|Hawkins|Henderson|Hoffman|Holloway|Jenkins|Jensen|` +
		`Kaufman|Kowalski|Lambert|Larsen|Maldonado|Mendoza|Mitchell|Morales|Nguyen|Novak|Osborne|Patel|Pearson|Ramirez|Reynolds|` +
		`Robertson|Schneider|Simmons|Sullivan|Thornton|Vasquez|Wagner|Whitaker)`
	streetNames = `(Alder|Ashford|Beechwood|Birchfield|Brookside|Cedar|Chestnut|Clifton|Fairview|Hawthorne|Highland|Juniper|Kingsley|` +
		`Lakeview|Linden|Magnolia|Maple|Meadow|Oakwood|Ridgeway|Rosewood|Sycamore|Walnut|Willow)`
)

// Mail goes to a reserved domain, and phone numbers lie in ranges that have no
// subscribers. 555-01xx is left to gateways, which draw stand-ins from it.
var builtins = map[string]builtin{
	"email": {"domain", "example.com", nil},
	"phone": {"country", "US", map[string]format{
		"US": {label: "phone number", prefix: "+1 ", pattern: `\+1 (20[1-35-9]|21[02-9]|30[1-57-9]|31[02-9]|40[124-9]|41[02-57]|` +
			`50[1-57-9]|51[0235-8]|60[1-35-9]|61[024-9]|70[1-46-8]|71[2-9]|80[1-68]|81[02-8]|90[1346-9]|91[02-9]) 555 [2-9]\d{3}`},
		"GB": {label: "phone number", prefix: "+44 ", pattern: `\+44 (20 7946|11[3-8] 496|1[2-6]1 496) 0\d{3}`},
	}},
	"person_name": {"country", "US", map[string]format{
		"US": {label: "name", pattern: givenNames + " " + familyNames},
		"GB": {label: "name", pattern: givenNames + " " + familyNames},
	}},
	"street_address": {"country", "US", map[string]format{
		"US": {label: "address", pattern: `[1-9]\d{3} ` + streetNames + ` (Street|Avenue|Road|Drive|Lane|Boulevard)`},
		"GB": {label: "address", pattern: `[1-9]\d ` + streetNames + ` (Street|Road|Lane|Close|Crescent|Gardens)`},
	}},
	"iban": {"country", "DE", map[string]format{
		"DE": {label: "IBAN", pattern: `DE[1-8]\d{17}`, finish: iban},
		"GB": {label: "IBAN", pattern: `GB[A-Z]{4}\d{14}`, finish: iban},
		"NL": {label: "IBAN", pattern: `NL[A-Z]{4}\d{10}`, finish: iban},
		"AT": {label: "IBAN", pattern: `AT\d{16}`, finish: iban},
		"CH": {label: "IBAN", pattern: `CH\d{17}`, finish: iban},
	}},
	"card": {"brand", "visa", map[string]format{
		"visa":       {label: "card number", pattern: `4\d{3} \d{4} \d{4} \d{3}`, finish: appending(Checksums["luhn"])},
		"mastercard": {label: "card number", pattern: `5[1-5]\d\d \d{4} \d{4} \d{3}`, finish: appending(Checksums["luhn"])},
		"amex":       {label: "card number", pattern: `3[47]\d\d \d{6} \d{4}`, finish: appending(Checksums["luhn"])},
	}},
	"national_id": {"country", "US", map[string]format{
		// An SSN has no check digit, only ranges that are never issued.
		"US": {label: "SSN", pattern: `[1-5]\d\d-\d[1-9]-\d{3}[1-9]`},
		"CA": {label: "SIN", pattern: `[1-7]\d\d-\d{3}-\d\d`, finish: appending(Checksums["luhn"])},
		"GB": {label: "NHS number", pattern: `999 \d{3} \d{3}`, finish: appending(mod11)},
		"NL": {label: "BSN", pattern: `[1-7]\d{7}`, finish: appending(bsn)},
		"ES": {label: "DNI", pattern: `[1-7]\d{7}`, finish: appending(dni)},
		"BR": {label: "CPF", pattern: `\d{3}\.\d{3}\.\d{3}-`, finish: appending(cpf)},
	}},
}

func emailFormat(domain string) format {
	return format{
		label:   "email address",
		pattern: `([bdfgklmnprstvz][aeiou]){3}\.([bdfgklmnprstvz][aeiou]){3}\d\d`,
		suffix:  "@" + domain,
		finish:  func(local string) (string, bool) { return local + "@" + domain, true },
	}
}

func appending(sum Checksum) func(string) (string, bool) {
	return func(value string) (string, bool) {
		check, ok := sum(value)
		return value + check, ok
	}
}

func iban(s string) (string, bool) {
	country, account := s[:2], s[2:]
	return country + mod97(account+country) + account, true
}

func bsn(s string) (string, bool) {
	check := weighted(s, 2) % 11
	return strconv.Itoa(check), check < 10
}

func dni(s string) (string, bool) {
	n, err := strconv.Atoi(s)
	return string("TRWAGMYFPDXBNJZSQVHLCKE"[n%23]), err == nil
}

func cpf(s string) (string, bool) {
	first := weighted(s, 2) * 10 % 11 % 10
	second := weighted(s+strconv.Itoa(first), 2) * 10 % 11 % 10
	return fmt.Sprintf("%d%d", first, second), true
}

func validDomain(domain string) bool {
	labels := strings.Split(domain, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(strings.ToLower(label), "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
			return false
		}
	}
	return len(labels) > 1 && len(domain) < maxValue/2
}
