package small

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// events gives two listeners each option and each action, and fires the event in each way.
func events() []part {
	const elements = "const outer = document.createElement('div'), inner = outer.appendChild(document.createElement('b'));"
	const listen = "$1.addEventListener('click', event => { console.log(#); $2 }$3);"
	listener := func(on, action, options string) part {
		return piece(p.Events, listen, elements).fill(text("%s", on), text("%s", action), text("%s", options))
	}
	plain := []part{listener("inner", "", "")}
	seconds := []part{plain[0], listener("inner", "", ", true"), listener("outer", "", ""), listener("outer", "", ", true")}
	bubbling := parts(0, "inner.dispatchEvent(new Event('click', { bubbles: true }));")
	fires := slices.Concat(bubbling, parts(0, "inner.dispatchEvent(new Event('click'));", "inner.click();"))
	const named = "const listener = () => console.log(#);"
	const add, remove = "inner.addEventListener('click', listener);", "inner.removeEventListener('click', listener);"
	const both = "$1\n$2\n$3\n" + log
	return slices.Concat(
		cross(parts(0, both), plain, seconds, fires),
		cross(parts(0, both), []part{listener("inner", "event.stopPropagation();", ""), listener("inner", "event.stopImmediatePropagation();", "")}, seconds[:3], bubbling),
		cross(parts(p.Promises, both), []part{listener("inner", "Promise.resolve().then(() => console.log(#));", "")}, plain, fires),
		cross(parts(0, "$1\nconsole.log(#, inner.dispatchEvent(new Event('click', { cancelable: $2 })));"),
			[]part{listener("inner", "event.preventDefault();", ""), listener("inner", "event.preventDefault();", ", { passive: true }")}, parts(0, "true", "false")),
		cross([]part{piece(0, "$1\n$2", named)}, []part{
			text("$1\n" + add).fill(listener("inner", remove, "")), listener("inner", add, ""),
			piece(p.Events, add+"\n"+add, elements), piece(p.Events, add+"\n"+remove, elements),
		}, bubbling),
		cross([]part{piece(0, "$1\n$2\n$2", "let runs = 0;")}, []part{
			listener("inner", "", ", { once: true }"),
			listener("inner", "if (++runs < 2) inner.dispatchEvent(new Event('click'));", ", { once: true }"),
			listener("inner", "if (++runs < 2) inner.click();", ""),
		}, fires[1:]),
		cross(parts(0, "inner.onclick = () => console.log(#);\n$1\ninner.onclick = $2;\n$3"), plain, parts(0, "null", "() => console.log(#)"), bubbling),
		parts(p.Clicks|p.Promises, "// loopcheck: click body\nfor (const i of [1, 2]) document.body.addEventListener('click', () => { console.log(#, i); Promise.resolve().then(() => console.log(#, i)); });"),
	)
}

// hostCalls has each of the page's other APIs do each thing that it can.
func hostCalls() []part {
	const controller = "const controller = new AbortController(), { signal } = controller;"
	const observer = "const node = document.createElement('i'), observer = new MutationObserver(records => console.log(#, records.map(r => r.oldValue)));\nobserver.observe(node, { attributeOldValue: true });"
	const channel = "const { port1, port2 } = new MessageChannel();"
	job := cross(basicSchedulers[:1], prints)
	receiver := cross(parts(0, "event => { console.log(#, event.data); $1 }"), slices.Concat(parts(0, ""), job))
	return slices.Concat(
		cross([]part{piece(p.Aborts, "signal.onabort = () => console.log(#);\n$1\ncontroller.abort();\n$2\n"+log, controller)},
			parts(0, "", "AbortSignal.any([signal]).onabort = () => console.log(#);"), slices.Concat(parts(0, "", "controller.abort();"), job)),
		[]part{
			piece(p.Aborts, "const target = new EventTarget();\ntarget.addEventListener('ping', () => console.log(#), { signal });\ncontroller.abort();\ntarget.dispatchEvent(new Event('ping'));", controller),
			piece(p.Aborts, "AbortSignal.timeout(0).onabort = event => console.log(#, event.target.reason.name);"),
			piece(p.Aborts|p.Fetch, "fetch('/data', { signal }).then(() => console.log(#), e => console.log(#, e.name));\ncontroller.abort();", controller),
			piece(p.Fetch, "const response = new Response('body');\nresponse.text();\nresponse.text().then(() => console.log(#), () => console.log(#));"),
			piece(p.Storage, "localStorage.setItem('k', 'v');\nconsole.log(#, localStorage.getItem('k'));\nlocalStorage.removeItem('k');\nconsole.log(#, localStorage.getItem('k'));"),
			piece(p.Geolocation, "// loopcheck: deny geolocation\nnavigator.geolocation.getCurrentPosition(() => {}, error => console.log(#, error.code));\n"+log),
		},
		cross([]part{piece(p.Mutations, "node.setAttribute('title', 'x');\n$1\n$2", observer)}, slices.Concat(parts(0, ""), job),
			parts(0, "node.setAttribute('title', 'x');", "node.setAttribute('title', 'y');", "console.log(#, observer.takeRecords().length);", "observer.disconnect();",
				"new MutationObserver(() => console.log(#)).observe(node, { attributes: true });\nnode.setAttribute('title', 'y');")),
		cross([]part{
			piece(p.Channels, "port1.onmessage = $1;\nport2.postMessage(1);\nport2.postMessage(2);", channel),
			piece(p.Channels, "port2.postMessage(1);\nport1.addEventListener('message', $1);\nport1.addEventListener('message', $1);\nport1.start();", channel),
			piece(p.WindowMessages, "addEventListener('message', $1);\npostMessage(1, '*');\npostMessage(2, '*');\n"+log),
		}, receiver),
	)
}
