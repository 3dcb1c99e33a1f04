// sessionStorage belongs to one tab, outlives a reload, and is sent nowhere unless a script sends it.
const ENTRY = "tastemap"

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(ENTRY)) ?? {}
  } catch {
    return {} // storage is switched off, so a reload starts afresh
  }
}

function store(ticket) {
  try {
    sessionStorage.setItem(ENTRY, JSON.stringify(ticket))
  } catch {}
}

// Streamlit adds a step to the history for each change of the address's parameters. Back should leave the page.
function keepOneStepForEachPage() {
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, address)
  }
}

export default function ({ data, setStateValue }) {
  keepOneStepForEachPage()
  if (data.question) setStateValue("answer", { ...stored(), question: data.question })
  else store(data)
}
