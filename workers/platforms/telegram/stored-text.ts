/** The text as Telegram stores it. The rules are those of TDLib's `clean_input_string` and `fix_formatted_text`. */
export function storedText(text: string): string {
  return text
    .replace(/[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g, '')
    .replace(/[^\P{Cc}\n\x7f-\x9f]/gu, ' ')
    .replace(/[\u200e\u200f](?=[\u200e\u200f])/g, '\u200c')
    .replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '');
}
