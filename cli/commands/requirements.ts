export default function command(): number {
  throw new Error('Not built yet');
}
