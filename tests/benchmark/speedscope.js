// Usage: node speedscope.js PACKAGE FILE
// Reads FILE with the importer of speedscope's npm package, as dropping it on the page does.
// Nothing is laid out or drawn, so speedscope itself takes longer to show the file.
const fs = require('fs');
const path = require('path');
const vm = require('vm');

// The package holds one script for browsers. Its lazy modules come first, and end with the importer.
function loadImporter(folder) {
  const release = path.join(folder, 'dist', 'release');
  if (!fs.existsSync(release))
    throw new Error('speedscope is not installed');
  const name = fs.readdirSync(release).find(file => /^speedscope-.*\.js$/.test(file));
  const script = fs.readFileSync(path.join(release, name), 'utf8');
  const [, exported] = script.match(/\((\w+),\{importFromFileSystemDirectoryEntry:/);
  const [, start] = script.match(`\\((\\w+)\\(\\),${exported}\\)`);
  const end = script.indexOf('});', script.indexOf(`var ${start}=`)) + '});'.length;
  return vm.runInThisContext(`${script.slice(0, end)}${start}();return ${exported}})()`);
}

async function main(folder, file) {
  const group = await loadImporter(folder).importProfilesFromArrayBuffer(
    path.basename(file), fs.readFileSync(file).buffer);
  if (!group?.profiles.some(profile => profile.getTotalWeight() > 0))
    throw new Error('speedscope found no profile');
}

// Node's own report would begin with the minified line.
main(...process.argv.slice(2)).catch(error => {
  console.error(`Error: ${error.message}`);
  process.exitCode = 1;
});
