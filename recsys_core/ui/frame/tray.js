// Presses a finished download's button for the visitor, once: a reload must not fetch the file again.
export default function ({ data: token }) {
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-save-${token} button`)
    if (!button || button.disabled) return
    clearInterval(timer)
    try {
      if (sessionStorage.getItem(token)) return
      sessionStorage.setItem(token, "saved")
    } catch {
      return // storage is switched off, so the visitor presses it
    }
    button.click()
  }, 50)
  return () => clearInterval(timer)
}
