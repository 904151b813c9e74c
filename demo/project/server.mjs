export function handle({ key }) {
  return { status: 200, body: `Hello, ${key}` };
}
