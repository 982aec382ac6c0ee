// Pages show local times, so a time typed on one is local too. It is sent with its offset, as the end of the
// day or minute that it names. Without scripts, times are both shown and read in UTC.
"use strict";

const TYPED_MOMENT = /^(\d{4})-?(\d\d?)-?(\d\d?)(?:[T ](\d\d?)(?::?(\d\d?)(?::?(\d\d?)(?:[.,](\d+))?)?)?)?$/;

function withOffset(text) {
  const typed = text.trim().match(TYPED_MOMENT);
  if (!typed || /^\s*\d+\s*$/.test(text)) return text;
  const [, year, month, day, hour = 23, minute = 59, second = 59, fraction = "999999"] = typed;
  // What is on no calendar or clock goes as it was typed, so that the error quotes it.
  if (new Date(year, month - 1, day).getMonth() !== month - 1 || hour > 23 || minute > 59 || second > 59) return text;
  const east = -new Date(year, month - 1, day, hour, minute, second).getTimezoneOffset();
  const joined = (separator, ...parts) => parts.map((part) => String(part).padStart(2, "0")).join(separator);
  const offset = (east < 0 ? "-" : "+") + joined(":", Math.floor(Math.abs(east) / 60), Math.abs(east) % 60);
  return `${joined("-", year, month, day)}T${joined(":", hour, minute, second)}.${fraction}${offset}`;
}

for (const field of document.querySelectorAll("[data-moment]")) {
  field.form.addEventListener("formdata", (event) => event.formData.set(field.name, withOffset(field.value)));
  // A moment that was sent from this time zone is shown as it was typed.
  const short = [10, 16, 19, -6].map((length) => field.value.slice(0, length).replace("T", " "));
  field.value = short.find((each) => withOffset(each) === field.value) ?? field.value;
}
