package destination

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// program is one row of commands.txt.
type program struct {
	how                        string
	subcommands, valued, local []string
}

//go:embed commands.txt
var commandTable string

var programs = sync.OnceValue(func() map[string]*program {
	table, err := parsePrograms(commandTable)
	if err != nil {
		panic(err)
	}
	return table
})

func parsePrograms(text string) (map[string]*program, error) {
	table := map[string]*program{}
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		if len(fields) < 2 || !slices.Contains([]string{"any", "first", "remote", "config", "wrapper", "shell"}, fields[1]) {
			return nil, fmt.Errorf("commands.txt:%d: the second column must say where the destination stands", i+1)
		}
		p := &program{how: fields[1]}
		lists := map[string]*[]string{"subcommands": &p.subcommands, "valued": &p.valued, "local": &p.local}
		for _, field := range fields[2:] {
			key, list, _ := strings.Cut(field, "=")
			if lists[key] == nil {
				return nil, fmt.Errorf("commands.txt:%d: unknown key %q", i+1, key)
			}
			*lists[key] = strings.Split(list, ",")
		}
		for name := range strings.SplitSeq(fields[0], ",") {
			table[name] = p
		}
	}
	return table, nil
}

// programNamed looks a program up by its path.
func programNamed(path Text) (string, *program) {
	name := string(path[strings.LastIndexAny(string(path), `/\`+holeClose)+1:])
	name = strings.TrimSuffix(strings.ToLower(name), ".exe")
	return name, programs()[name]
}
